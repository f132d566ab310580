#pragma once

#include "storage/state/telemetry.hpp"

/// Counts runs for users who have opted in.
namespace gitmem::engine_client {

/// Counts a run for a user who has opted in. A report that is due is sent by a detached engine, so
/// nothing waits for the network.
void count_run(const storage::timed_run& run, const workspace& where);

}  // namespace gitmem::engine_client
