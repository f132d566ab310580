#pragma once

#include "config/workspace.hpp"
#include "messages/note_job.hpp"
#include "pipeline/decision.hpp"

namespace gitmem::curate {

result<decision<note_report>> decide(const learn_request& request, const workspace& where);
result<decision<note_report>> decide(const pending_request& request, const workspace& where);
result<decision<note_report>> decide(const pull_request_note_request& request,
                                     const workspace& where);
result<decision<note_report>> decide(const oss_candidate_request& request, const workspace& where);
result<decision<cleanup_report>> decide(const cleanup_request& request, const workspace& where);
result<decision<carry_report>> decide(const carry_request& request, const workspace& where);

}  // namespace gitmem::curate
