#pragma once

#include "config/workspace.hpp"

/// What git knows of a project's files. It is asked of the `git` program, since libgit2 cannot open
/// a checkout with a reftable, SHA-256, or settings for each worktree.
namespace gitmem::storage::inline git {

bool is_ignored(const std::string& path, const fs::path& checkout, const environment& env);
/// Whether the last commit has this file.
bool is_committed(const std::string& path, const fs::path& checkout, const environment& env);

}  // namespace gitmem::storage::inline git
