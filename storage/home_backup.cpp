#include "storage/home_backup.hpp"

#include <ranges>

#include "config/embedded.hpp"
#include "config/projects.hpp"
#include "storage/bundle.hpp"
#include "storage/home.hpp"

namespace gitmem::storage {
namespace {

constexpr auto home_backup_mark = "gitmem-home-backup";

result<void> restore_registry(const config::home& backup, const config::home& home) {
  const auto theirs = config::registry::read(backup);
  const auto ours = config::registry::read(home);
  std::string lines;
  for (const auto& entry : theirs.entries() | std::views::reverse)
    if (!ours.claims(entry.slug))
      lines += config::encode(entry);
  GITMEM_TRY(const auto later_lines, read_file_or_empty(home.registry_file()));
  return replace_file(home.registry_file(), lines + later_lines);
}

}  // namespace

std::vector<repo_ref> repos_in(const config::home& home) {
  std::vector<repo_ref> repos;
  if (is_folder(home.user_repo().root))
    repos.push_back(home.user_repo());
  for (const auto& slug : config::list_slugs(home))
    repos.push_back(home.project_repo(slug));
  return repos;
}

bool is_home_backup(const fs::path& folder) {
  return stamp_of(folder / home_backup_mark).has_value();
}

result<home_backup> write_home_backup(const config::home& home, const fs::path& folder) {
  if (std::error_code problem; fs::exists(folder, problem) && !is_home_backup(folder) &&
                               !(is_folder(folder) && fs::is_empty(folder, problem)))
    return fail(errc::refused,
                "{} is neither an empty folder nor a backup of every project; name a new folder",
                folder.string());
  const config::home backup{folder};
  GITMEM_CHECK(create_home(backup));
  GITMEM_CHECK(
      replace_file(folder / home_backup_mark, "'gitmem import --full' restores this folder.\n"));
  home_backup written{.projects = config::list_slugs(home)};
  for (const auto& repo : repos_in(home)) {
    GITMEM_TRY(const auto paths,
               write_bundle(repo, folder / repo.root.lexically_relative(home.root)));
    written.files += paths.size();
  }
  for (const auto& [from, to] : {std::pair{home.config_file(), backup.config_file()},
                                 {home.registry_file(), backup.registry_file()}}) {
    GITMEM_TRY(const auto text, read_file_or_empty(from));
    GITMEM_CHECK(replace_file(to, text));
  }
  return written;
}

result<bool> restore_settings(const config::home& backup, const config::home& home) {
  GITMEM_TRY(const auto lock, lock_home(home));
  GITMEM_CHECK(restore_registry(backup, home));
  GITMEM_TRY(const auto theirs, read_file_or_empty(backup.config_file()));
  GITMEM_TRY(const auto ours, read_file_or_empty(home.config_file()));
  const auto sets_nothing = [](std::string_view text) {
    return text.empty() || text == config::embedded("config.yaml");
  };
  if (sets_nothing(theirs) || !sets_nothing(ours))
    return sets_nothing(theirs) || theirs == ours;
  return replace_file(home.config_file(), theirs).map([] { return true; });
}

}  // namespace gitmem::storage
