#pragma once

#include "config/workspace.hpp"
#include "messages/job.hpp"
#include "pipeline/decision.hpp"

namespace gitmem::curate {

/// Hands a request to the overload of `decide` that takes it.
result<decision<any_report>> dispatch(const any_request& request, const workspace& where,
                                      const std::string& job_id);

}  // namespace gitmem::curate
