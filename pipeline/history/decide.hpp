#pragma once

#include "config/workspace.hpp"
#include "messages/history_job.hpp"
#include "pipeline/decision.hpp"

/// What the project's history and code put into the memory repo.
namespace gitmem::curate {

result<decision<edit_report>> decide(const reverts_request& request, const workspace& where);
result<decision<codebase_report>> decide(const codemap_request& request, const workspace& where);
result<decision<codebase_report>> decide(const onboarding_request& request, const workspace& where);

}  // namespace gitmem::curate
