#pragma once

#include "config/workspace.hpp"
#include "frontends/setup/external_file.hpp"

/// The post-commit hook of the project's own repository.
namespace gitmem::setup {

enum class git_hook_state { absent, installed, outdated };
constexpr auto names_of(git_hook_state) {
  return names("absent", "installed", "outdated");
}

struct git_hook {
  fs::path file;  ///< Where git looks for it, from a worktree and under `core.hooksPath` too.
  git_hook_state state = git_hook_state::absent;
  bool is_shared = false;  ///< It lies outside `.git`, so a team or other repositories may run it.
};

/// Fails with `not_found` outside a repository.
result<git_hook> find_git_hook(const workspace& where);

/// A shell script of the user's gets a block of ours. Any other hook is set aside, and ours runs
/// it.
result<file_outcome> install_git_hook(const workspace& where);
/// Leaves the user's own hook as it was before.
result<file_outcome> remove_git_hook(const workspace& where);

}  // namespace gitmem::setup
