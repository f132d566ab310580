#pragma once

#include "storage/code_index/history_index.hpp"
#include "storage/code_index/project_git.hpp"

/// How commits follow from each other: which undoes which, and which is another's double.
namespace gitmem::code_history {

/// Records what a new commit reverts, removes or deprecates. Older commits must be in the index.
void note_undoings(const project_commit& commit, const storage::project_git& git,
                   const storage::history_writer& index);

/// Records which commit an amend, a rebase or a squash has made of each of these.
void note_rewrites(std::vector<project_commit> old, const storage::history_writer& index);

/// Says of each commit that the checkout lacks which branch has it, and hides those whose work has
/// arrived under another hash.
result<void> place_side_branches(std::string_view repo, const std::vector<storage::tip>& tips,
                                 const storage::project_git& git,
                                 const storage::history_writer& index);

}  // namespace gitmem::code_history
