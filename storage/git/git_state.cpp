#include "storage/git/git_state.hpp"

#include "storage/git/git.hpp"
#include "storage/git/git_handles.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline git {
namespace {

/// The git command that is under way; empty if none is.
std::string_view command_under_way(git_repository* repo) {
  switch (git_repository_state(repo)) {
    case GIT_REPOSITORY_STATE_NONE:
    case GIT_REPOSITORY_STATE_BISECT:  // harmless until it detaches HEAD
      return "";
    case GIT_REPOSITORY_STATE_MERGE:
      return "merge";
    case GIT_REPOSITORY_STATE_REVERT:
    case GIT_REPOSITORY_STATE_REVERT_SEQUENCE:
      return "revert";
    case GIT_REPOSITORY_STATE_CHERRYPICK:
    case GIT_REPOSITORY_STATE_CHERRYPICK_SEQUENCE:
      return "cherry-pick";
    case GIT_REPOSITORY_STATE_APPLY_MAILBOX:
      return "am";
    default:
      return "rebase";
  }
}

bool has_unmerged_files(git_repository* repo) {
  index_handle index;
  return git_repository_index(index.out(), repo) == 0 && git_index_has_conflicts(index.get()) != 0;
}

}  // namespace

std::optional<unfinished_git> find_unfinished_git(const fs::path& root) {
  start_libgit2();
  handle<git_repository, git_repository_free> repo;
  if (git_repository_open_ext(repo.out(), root.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr) < 0)
    return std::nullopt;
  if (const auto command = command_under_way(repo.get()); !command.empty())
    return unfinished_git{format("{} is in the middle of a `git {}`", root.string(), command),
                          format("finish it, or run `git {} --abort` there", command)};
  if (git_repository_head_detached(repo.get()) == 1)
    return unfinished_git{format("{} is on no branch (a detached HEAD)", root.string()),
                          "run `git switch main` there"};
  if (has_unmerged_files(repo.get()))
    return unfinished_git{format("{} has files with unresolved conflicts", root.string()),
                          "`git status` there lists them; resolve and `git add` each"};
  return std::nullopt;
}

result<void> check_git_is_finished(const fs::path& root) {
  if (const auto found = find_unfinished_git(root))
    return fail(errc::refused, "{}, and gitmem commits nothing until that ends; {}", found->state,
                found->next_step);
  return {};
}

bool is_tracked_link(const fs::path& root, const std::string& path) {
  start_libgit2();
  index_handle index;
  if (git_index_open(index.out(), (root / ".git/index").c_str()) < 0)
    return false;
  const auto* entry = git_index_get_bypath(index.get(), path.c_str(), 0);
  return entry != nullptr && entry->mode == GIT_FILEMODE_LINK;
}

}  // namespace gitmem::storage::inline git
