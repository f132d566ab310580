#pragma once

#include "messages/base/error.hpp"
#include "messages/requests/home.hpp"

namespace gitmem::config {

/// Refuses a change that would let more be captured, sent away or said unreviewed. That takes a
/// person; an agent may only make these settings stricter.
result<void> check_agent_may_set(const configure_request& change);

}  // namespace gitmem::config
