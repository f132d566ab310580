#pragma once

#include "config/workspace.hpp"
#include "messages/capture_job.hpp"
#include "messages/curate_job.hpp"
#include "messages/review_job.hpp"
#include "messages/upkeep_job.hpp"
#include "pipeline/decision.hpp"

/// Deliberate changes to memory. A request with a `decide` overload here needs no actor code.
namespace gitmem::curate {

/// Refuses what could not be saved whatever the memory holds.
result<void> check_remembered(const remember_request& request, const workspace& where);

result<decision<edit_report>> decide(const remember_request& request, const workspace& where);
result<decision<edit_report>> decide(const confirm_request& request, const workspace& where);
result<decision<edit_report>> decide(const forget_request& request, const workspace& where);
result<decision<archive_report>> decide(const archive_request& request, const workspace& where);
result<decision<gap_signal>> decide(const gap_request& request, const workspace& where);
result<decision<collect_report>> decide(const collect_request& request, const workspace& where);
result<decision<import_report>> decide(const import_request& request, const workspace& where);
result<decision<undo_report>> decide(const undo_request& request, const workspace& where);
result<decision<edit_report>> decide(const drafts_request& request, const workspace& where);
result<decision<edit_report>> decide(const quarantine_request& request, const workspace& where);
result<decision<merge_report>> decide(const merge_request& request, const workspace& where);
result<decision<handover_report>> decide(const handover_request& request, const workspace& where);

}  // namespace gitmem::curate
