#pragma once

#include "pipeline/sync/merge.hpp"

/// Finds the sessions that one side of a merge lacks.
namespace gitmem::sync {

/// The files of `before` whose sessions `after` lacks, though it has neither purged nor archived
/// them. Somebody has made room on one machine, which is to delete nothing on another.
result<strings> missing_sessions(const storage::file_tree& before, const storage::file_tree& after,
                                 const storage::blob_store& blobs);

}  // namespace gitmem::sync
