#pragma once

#include "storage/telemetry.hpp"

namespace gitmem::daemon {

/// Counts a run for a user who has opted in. A report that is due is sent by a detached engine, so
/// nothing waits for the network.
void count_run(const storage::timed_run& run, const workspace& where);

}  // namespace gitmem::daemon
