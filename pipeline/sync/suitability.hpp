#pragma once

#include "pipeline/sync/steps.hpp"

/// Whether a remote is one for this memory.
namespace gitmem::sync {

/// Merging a code repository, or the other kind of memory, would spoil both.
result<void> check_is_memory(const storage::file_tree& theirs, const run& current);
/// Looks at `current.new_url`, before that takes the place of a remote that works.
result<void> check_new_remote(const run& current);

}  // namespace gitmem::sync
