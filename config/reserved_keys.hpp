#pragma once

#include "messages/error.hpp"
#include "messages/home_job.hpp"

namespace gitmem::config {

/// Refuses a change that would let more be captured, sent away or said unreviewed. That takes a
/// person; an agent may only make these settings stricter.
result<void> check_agent_may_set(const configure_request& change);

}  // namespace gitmem::config
