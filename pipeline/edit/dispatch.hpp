#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/job.hpp"

namespace gitmem::edit {

/// Hands a request to the overload of `decide` that takes it.
result<decision<any_report>> dispatch(const any_request& request, const workspace& where,
                                      const std::string& job_id);

}  // namespace gitmem::edit
