#pragma once

#include "config/json.hpp"
#include "storage/state/telemetry.hpp"

namespace gitmem::storage::inline state {

/// All that is sent of these runs: counts and times by name.
json telemetry_report(const std::vector<timed_run>& runs);

/// Reports the pending runs, forgets them, and returns how many they were. Engine only.
result<std::size_t> send_telemetry(const std::string& endpoint, const workspace& where);

}  // namespace gitmem::storage::inline state
