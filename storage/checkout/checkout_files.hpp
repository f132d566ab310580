#pragma once

#include "config/workspace.hpp"
#include "messages/base/environment.hpp"
#include "storage/os/files.hpp"

/// What git knows of a project's files. It is asked of the `git` program, since libgit2 cannot open
/// a checkout with a reftable, SHA-256, or settings for each worktree.
namespace gitmem::storage::inline checkout {

bool is_ignored(const std::string& path, const fs::path& checkout, const environment& env);
/// Whether the last commit has this file.
bool is_committed(const std::string& path, const fs::path& checkout, const environment& env);

/// Before private text is written to a file that may lie in a checkout: has git ignore it on this
/// machine. Refuses a file that git tracks.
result<void> keep_out_of_git(const fs::path& file, const environment& env);

}  // namespace gitmem::storage::inline checkout
