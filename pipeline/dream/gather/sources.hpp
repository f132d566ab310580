#pragma once

#include "pipeline/dream/gather/gather.hpp"
#include "pipeline/dream/gather/watermarks.hpp"

/// A dream's inputs. All but stored sessions are redacted as they are read.
namespace gitmem::dream::gather {

/// Adds as many of the stored sessions that are news as this dream is to take.
void take_sessions(gathered& dream, watermarks& marks, const selection& wanted);

/// The handovers and the workspace's transcripts that are news to the watermarks.
result<std::vector<session>> read_loose_sessions(const workspace& where, watermarks& marks);

/// Adds the facts that gap signals, IMX triggers and the workspace's files propose.
result<void> take_proposals(gathered& dream, watermarks& marks);

}  // namespace gitmem::dream::gather
