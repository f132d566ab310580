#include "storage/repo/home_backup.hpp"

#include <ranges>

#include "config/embedded.hpp"
#include "config/projects.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/repo/home.hpp"
#include "storage/state/backup_ids.hpp"

namespace gitmem::storage::inline repo {
namespace {

constexpr auto home_backup_mark = "gitmem-home-backup";

constexpr std::string_view id_label = "id: ";
constexpr std::string_view unfinished_line = "The export has not ended.";

std::string id_of_backup(const fs::path& folder) {
  const auto mark = read_file(folder / home_backup_mark).value_or("");
  for (const auto line : lines_of(mark))
    if (line.starts_with(id_label))
      return std::string{line.substr(id_label.size())};
  return "";
}

result<void> mark_backup(const fs::path& folder, std::string_view id, bool is_whole) {
  return replace_file(folder / home_backup_mark,
                      format("'gitmem import --full' restores this folder.\n{}{}\n{}", id_label, id,
                             is_whole ? "" : unfinished_line));
}

result<void> copy_settings(const config::home& from, const config::home& to) {
  GITMEM_CHECK(create_home(to));
  for (const auto file : {&config::home::config_file, &config::home::registry_file}) {
    GITMEM_TRY(const auto text, read_file_or_empty((from.*file)()));
    GITMEM_CHECK(replace_file((to.*file)(), text));
  }
  return {};
}

/// Saves the repos of a backup that the home's do not continue, as a backup of their own.
result<void> keep_earlier(const config::home& backup, const config::home& home,
                          home_backup& written) {
  const config::home earlier{written.earlier = folder_for_earlier(backup.root)};
  for (const auto& bundle : repos_in(backup)) {
    const auto place = bundle.root.lexically_relative(backup.root);
    const repo_ref own{home.root / place, bundle.kind};
    if (const auto label = label_of_bundle(bundle.root); !label || label->belongs_to(own))
      continue;
    if (written.kept.empty()) {
      GITMEM_CHECK(copy_settings(backup, earlier));
      GITMEM_CHECK(mark_backup(earlier.root, "", true));
    }
    written.kept.push_back(place);
    if (is_folder(own.root)) {
      GITMEM_CHECK(copy_bundle(bundle.root, earlier.root / place));
      continue;
    }
    GITMEM_CHECK(make_folders((earlier.root / place).parent_path()));
    if (::rename(bundle.root.c_str(), (earlier.root / place).c_str()) != 0)
      return system_failure("move", bundle.root);
  }
  return {};
}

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

bool is_unfinished_backup(const fs::path& folder) {
  return contains(read_file(folder / home_backup_mark).value_or(""), unfinished_line);
}

result<home_backup> write_home_backup(const config::home& home, const fs::path& folder) {
  if (std::error_code problem; fs::exists(folder, problem) && !is_home_backup(folder) &&
                               !(is_folder(folder) && fs::is_empty(folder, problem)))
    return fail(errc::refused,
                "{} is neither an empty folder nor a backup of every project; name a new folder",
                folder.string());
  const auto own_ids = home.root / home_backup_ids;
  const auto earlier_id = id_of_backup(folder);
  if (!earlier_id.empty() && !lists_backup(own_ids, earlier_id))
    return fail(errc::refused,
                "{} holds a backup that this home neither wrote nor was restored from; name a new "
                "folder, or restore it first with 'gitmem import --full'",
                folder.string());
  const config::home backup{folder};
  const auto id = next_backup_id(own_ids, earlier_id);
  GITMEM_CHECK(mark_backup(folder, id, is_home_backup(folder) && !is_unfinished_backup(folder)));
  GITMEM_CHECK(create_home(backup));
  home_backup written{.projects = config::list_slugs(home)};
  GITMEM_CHECK(keep_earlier(backup, home, written));
  for (const auto& repo : repos_in(home)) {
    GITMEM_TRY(const auto paths,
               replace_bundle(repo, folder / repo.root.lexically_relative(home.root)));
    written.files += paths.size();
  }
  GITMEM_CHECK(copy_settings(home, backup));
  GITMEM_CHECK(mark_backup(folder, id, true));
  return written;
}

result<bool> restore_settings(const config::home& backup, const config::home& home) {
  GITMEM_TRY(const auto lock, lock_home(home));
  GITMEM_CHECK(restore_registry(backup, home));
  if (const auto id = id_of_backup(backup.root); !id.empty())
    GITMEM_CHECK(append_to_file(home.root / home_backup_ids, id + '\n'));
  GITMEM_TRY(const auto theirs, read_file_or_empty(backup.config_file()));
  GITMEM_TRY(const auto ours, read_file_or_empty(home.config_file()));
  const auto sets_nothing = [](std::string_view text) {
    return text.empty() || text == config::embedded("config.yaml");
  };
  if (sets_nothing(theirs) || !sets_nothing(ours))
    return sets_nothing(theirs) || theirs == ours;
  return replace_file(home.config_file(), theirs).map([] { return true; });
}

}  // namespace gitmem::storage::inline repo
