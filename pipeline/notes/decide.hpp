#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/notes.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::notes {

result<decision<kept_report>> decide(const artifact_request& request, const workspace& where);
result<decision<kept_report>> decide(const diary_request& request, const workspace& where);
result<decision<cleanup_report>> decide(const cleanup_request& request, const workspace& where);
result<decision<note_report>> decide(const learn_request& request, const workspace& where);
result<decision<note_report>> decide(const oss_candidate_request& request, const workspace& where);
result<decision<note_report>> decide(const pull_request_note_request& request,
                                     const workspace& where);

}  // namespace gitmem::notes
