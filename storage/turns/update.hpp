#pragma once

#include "storage/turns/contents.hpp"

/// Brings the turn index up to a repo's sessions.
namespace gitmem::storage::inline turns {

/// The index at one moment. Later updates do not disturb it.
struct turns_snapshot {
  contents listed;
  std::vector<segment> segments;
};

enum class turns_effort {
  changes,
  checksums,  ///< Also reads the whole index, to find damage.
  from_scratch,
};

/// Adds the turns that sessions have gained, under a lock of its own. Of a session that is gone or
/// was rewritten no bytes stay. An index that is damaged is rebuilt.
result<turns_snapshot> update_turns(const repo_ref& repo,
                                    turns_effort effort = turns_effort::changes);

}  // namespace gitmem::storage::inline turns
