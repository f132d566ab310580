#pragma once

#include <chrono>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// Clears away the lock files of a git that was killed.
namespace gitmem::storage::inline git {

enum class git_locks {
  of_commits,  ///< The index, `HEAD` and the branches.
  of_remotes,  ///< The remote-tracking branches and the configuration.
};

/// Removes the lock files that a killed process left in a repo's `.git`. They name no owner, so it
/// waits until they stay as they are, no git works there and no program has one of them open. If
/// that outlasts its patience, it fails with `timeout` and leaves them.
result<void> remove_stale_locks(const fs::path& root, git_locks which,
                                std::chrono::milliseconds patience = std::chrono::seconds{5});

}  // namespace gitmem::storage::inline git
