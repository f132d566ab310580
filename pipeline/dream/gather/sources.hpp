#pragma once

#include "pipeline/dream/gather/gather.hpp"
#include "pipeline/dream/gather/watermarks.hpp"

/// A dream's inputs other than stored sessions. Each is redacted as it is read.
namespace gitmem::dream::gather {

/// The handovers and the workspace's transcripts that are news to the watermarks.
result<std::vector<session>> read_loose_sessions(const workspace& where, watermarks& marks);

/// Adds the facts that gap signals, IMX triggers and the workspace's files propose.
result<void> take_proposals(gathered& dream, watermarks& marks);

}  // namespace gitmem::dream::gather
