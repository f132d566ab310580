#pragma once

#include "pipeline/code_history/history.hpp"
#include "storage/code_index/history_index.hpp"

/// What has become of a commit since.
namespace gitmem::code_history {

/// The project's index, which is empty if the project has none.
result<storage::history_index> open_history(const workspace& where);

/// The commit that takes this one back, unless that has been reverted in turn or lies on a branch
/// of its own.
std::optional<project_commit> undoer_of(const project_commit& commit, undoing how,
                                        const storage::history_index& index);

feature feature_of(project_commit commit, const storage::history_index& index);

/// What a reader of the commit must know: that it is undone, on another branch, or noise.
std::string remark_on(const project_commit& commit, const storage::history_index& index);

}  // namespace gitmem::code_history
