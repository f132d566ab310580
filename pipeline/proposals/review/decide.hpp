#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/proposals.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::proposals::review {

result<decision<hosting_report>> decide(const host_request& request, const workspace& where);
result<decision<hosting_report>> decide(const equip_request& request, const workspace& where);
result<decision<hypothesis_report>> decide(const hypothesis_request& request,
                                           const workspace& where);
result<decision<l2_report>> decide(const l2_request& request, const workspace& where);
result<decision<proposed_report>> decide(const rollback_request& request, const workspace& where);
result<decision<proposed_report>> decide(const governed_forget_request& request,
                                         const workspace& where);
result<decision<proposed_report>> decide(const correction_request& request, const workspace& where);
result<decision<proposals_report>> decide(const proposals_request& request, const workspace& where);
result<decision<proposals_report>> decide(const publish_request& request, const workspace& where);
result<decision<proposals_report>> decide(const settle_request& request, const workspace& where);

}  // namespace gitmem::proposals::review
