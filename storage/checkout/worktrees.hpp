#pragma once

#include "config/workspace.hpp"

/// Remembers which project a worktree belonged to.
namespace gitmem::storage::inline checkout {

/// If the workspace is a worktree or a local clone, notes whose, for when it has been removed.
result<void> note_worktree(const workspace& where);

}  // namespace gitmem::storage::inline checkout
