#pragma once

#include "storage/turns/contents.hpp"

/// Brings the turn index up to a repo's sessions.
namespace gitmem::storage::inline turns {

/// The index at one moment. Later updates do not disturb it.
struct turns_snapshot {
  contents listed;
  std::vector<segment> segments;
};

/// Adds the turns that sessions have gained, under a lock of its own. Of a session that is gone or
/// was rewritten no bytes stay. An index that is damaged is rebuilt.
result<turns_snapshot> update_turns(const repo_ref& repo, bool from_scratch = false);

}  // namespace gitmem::storage::inline turns
