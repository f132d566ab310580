#pragma once

#include "config/workspace.hpp"
#include "messages/govern_job.hpp"
#include "pipeline/decision.hpp"

/// The requests of review. They may fetch, push and talk to GitHub, in ways that are harmless to
/// repeat; what they have for the work tree they return like any other step.
namespace gitmem::curate {

result<decision<proposals_report>> decide(const proposals_request& request, const workspace& where);
result<decision<proposals_report>> decide(const publish_request& request, const workspace& where);
result<decision<proposals_report>> decide(const settle_request& request, const workspace& where);
result<decision<l2_report>> decide(const l2_request& request, const workspace& where);

result<decision<proposed_report>> decide(const rollback_request& request, const workspace& where);
result<decision<proposed_report>> decide(const governed_forget_request& request,
                                         const workspace& where);
result<decision<proposed_report>> decide(const correction_request& request, const workspace& where);
result<decision<hypothesis_report>> decide(const hypothesis_request& request,
                                           const workspace& where);

result<decision<hosting_report>> decide(const host_request& request, const workspace& where);
result<decision<hosting_report>> decide(const equip_request& request, const workspace& where);

}  // namespace gitmem::curate
