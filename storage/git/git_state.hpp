#pragma once

#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// Finds a merge, rebase or the like that a person left unfinished in a memory repo.
namespace gitmem::storage::inline git {

/// Something that a person began with git in a memory repo, and has not ended.
struct unfinished_git {
  std::string state;  ///< A sentence that names the repo.
  std::string next_step;
};

/// A commit made now would take half of that work in, or be lost when it is aborted.
std::optional<unfinished_git> find_unfinished_git(const fs::path& root);
/// Fails with `refused` if there is any.
result<void> check_git_is_finished(const fs::path& root);

/// Whether git holds this path as a symbolic link, which gitmem never commits.
bool is_tracked_link(const fs::path& root, const std::string& path);

}  // namespace gitmem::storage::inline git
