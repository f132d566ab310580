#include "pipeline/recall/cross_project.hpp"

#include <sys/resource.h>

#include "config/access.hpp"
#include "config/settings_file.hpp"
#include "storage/os/files.hpp"

namespace gitmem::recall {
namespace {

/// An open index holds three files, and the usual soft limit is 1,024 or less.
void allow_many_open_files() {
  constexpr rlim_t most_on_macos = 10'240;
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, most_on_macos));
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace

std::string slug_of(const repo_ref& repo) {
  return repo.kind == repo_kind::project ? repo.root.filename().string() : "";
}

bool is_private(const storage::entry& item) {
  const auto* held = std::get_if<fact>(&item);
  return held != nullptr ? is_local(held->place) : std::get<note>(item).shelf != note_shelf::shared;
}

bool keeps_to_itself(const config::settings& settings) {
  return config::access_of(settings) != config::access::open;
}

result<workspace> workspace_of(const std::string& slug, const workspace& where) {
  auto theirs = where;
  theirs.project = {slug};
  theirs.branch.clear();
  GITMEM_TRY(const auto file, config::settings_file::read(where.home));
  GITMEM_TRY(theirs.settings, file.settings_for(slug));
  return theirs;
}

result<strings> open_to_others(strings slugs, const config::home& home) {
  GITMEM_TRY(const auto file, config::settings_file::read(home));
  std::erase_if(slugs, [&](const std::string& slug) {
    return file.settings_for(slug).map(keeps_to_itself).value_or(true);
  });
  return slugs;
}

result<std::vector<repo_ref>> repos_to_search(const strings& slugs, const workspace& where) {
  GITMEM_TRY(const auto open, open_to_others(slugs, where.home));
  const bool hears_others = where.asked_by == origin::person || !keeps_to_itself(where.settings);
  std::vector<repo_ref> repos;
  for (const auto& slug : slugs)
    if (slug == where.project.slug || (hears_others && contains(open, slug)))
      repos.push_back(where.home.project_repo(slug));
  repos.push_back(where.repo(repo_kind::user));
  std::erase_if(repos, [](const repo_ref& repo) { return !storage::is_folder(repo.root); });
  return repos;
}

result<std::vector<storage::index_reader>> open_projects(const strings& slugs,
                                                         const workspace& where) {
  GITMEM_TRY(const auto repos, repos_to_search(slugs, where));
  allow_many_open_files();
  std::vector<storage::index_reader> readers;
  for (const auto& repo : repos) {
    GITMEM_TRY(auto reader, storage::index_reader::open(repo));
    readers.push_back(std::move(reader));
  }
  return readers;
}

}  // namespace gitmem::recall
