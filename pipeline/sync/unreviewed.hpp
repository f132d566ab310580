#pragma once

#include "pipeline/sync/steps.hpp"

/// Proposes this machine's own facts when it joins a repo under review.
namespace gitmem::sync {

/// If the remote has come under review since the last merge, or this is the first, its guard would
/// revert the facts that only this machine has. They leave `merged` for a proposal, which the
/// returned operations put into the outbox.
result<std::vector<operation>> propose_unreviewed(storage::file_tree& merged,
                                                  const versions<storage::file_tree>& trees,
                                                  const storage::blob_store& blobs,
                                                  const run& current);

}  // namespace gitmem::sync
