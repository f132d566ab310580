#include "pipeline/sync/suitability.hpp"

#include <algorithm>

#include "config/registry.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "storage/git/remote.hpp"
#include "storage/repo/home_backup.hpp"

namespace gitmem::sync {
namespace {

/// Two memories with one remote would become one, for good.
result<void> check_is_unused(const run& current) {
  const auto& where = current.where;
  const auto known = config::registry::read(where.home);
  for (const auto& other : storage::repos_in(where.home)) {
    if (other.root == current.repo().root || !storage::has_origin(other) ||
        config::normalise_remote(storage::origin_of(other, where.env)) !=
            config::normalise_remote(current.new_url))
      continue;
    const auto slug = other.root.filename().string();
    if (other.kind == repo_kind::user)
      return fail(errc::refused,
                  "{} holds a user's memory, your own; give this project a repository of its own",
                  current.report.url);
    // What `join` brought without knowing its code may be this very project.
    if (current.kind == repo_kind::user || known.claims(slug))
      return fail(errc::refused,
                  "{} holds a project's memory, that of {}; give this one a repository of its own",
                  current.report.url, slug);
  }
  return {};
}

}  // namespace

result<void> check_is_memory(const storage::file_tree& theirs, const run& current) {
  const auto is_starter_file = [](const auto& file) {
    const auto path = lower(file.first);
    return path.starts_with("readme") || path.starts_with("license") || path.starts_with(".git");
  };
  const auto is_memory_file = [](const auto& file) {
    return file.first == config::layout::schema_version || kind_of(file.first) == file_kind::facts;
  };
  const auto& url = current.report.url;
  if (!std::ranges::all_of(theirs, is_starter_file) && std::ranges::none_of(theirs, is_memory_file))
    return fail(errc::refused,
                "{} holds something other than memory; give memory an empty repository of its own",
                url);
  if (current.kind == repo_kind::user && theirs.contains(config::layout::conventions))
    return fail(errc::refused,
                "{} holds a project's memory; run `gitmem setup-remote` with it in that project",
                url);
  if (current.kind == repo_kind::project && theirs.contains(project_directory))
    return fail(errc::refused, "{} holds a user's memory; `gitmem join` takes that", url);
  return {};
}

result<void> check_new_remote(const run& current) {
  GITMEM_CHECK(check_is_unused(current));
  const storage::remote remote{current.repo(), current.where, current.new_url};
  GITMEM_TRY(const auto head, remote.head_of(storage::main_branch));
  if (head.empty()) {
    // Code on `master` looks like an empty repository, and the sessions would land beside it.
    GITMEM_TRY(const auto branches, remote.run({"ls-remote", "--heads", "--", current.new_url}));
    if (!trim(branches).empty())
      return fail(errc::refused,
                  "{} has branches but no 'main', so it holds something other than memory; give "
                  "memory an empty repository of its own",
                  current.report.url);
    return {};
  }
  GITMEM_CHECK(remote.run({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--",
                           current.new_url, format("refs/heads/{}", storage::main_branch)}));
  GITMEM_TRY(const auto git, storage::git_repo::open(current.repo().root));
  const storage::git_objects objects{git};
  if (!objects.merge_base(git.head(), head).empty())
    return {};
  GITMEM_TRY(const auto theirs, objects.files_of(head));
  return check_is_memory(theirs, current);
}

}  // namespace gitmem::sync
