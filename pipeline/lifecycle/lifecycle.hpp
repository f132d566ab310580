#pragma once

#include "config/workspace.hpp"
#include "messages/continuity_job.hpp"
#include "messages/lifecycle_job.hpp"
#include "messages/store_job.hpp"
#include "pipeline/decision.hpp"

/// The decisions of `lifecycle/`, `continuity/`, `purge/` and `backup/`.
namespace gitmem::curate {

result<decision<edit_report>> decide(const update_request& request, const workspace& where);
result<decision<edit_report>> decide(const verify_request& request, const workspace& where);
result<decision<edit_report>> decide(const promote_request& request, const workspace& where);
result<decision<edit_report>> decide(const demote_request& request, const workspace& where);
result<decision<edit_report>> decide(const restore_request& request, const workspace& where);
result<decision<edit_report>> decide(const used_request& request, const workspace& where);
result<decision<merge_report>> decide(const dedupe_request& request, const workspace& where);

result<decision<kept_report>> decide(const diary_request& request, const workspace& where);
result<decision<kept_report>> decide(const session_end_request& request, const workspace& where);
result<decision<kept_report>> decide(const artifact_request& request, const workspace& where);
result<decision<kept_report>> decide(const store_blob_request& request, const workspace& where);
result<decision<purged_blobs>> decide(const purge_blobs_request& request, const workspace& where);

result<decision<purge_report>> decide(const purge_request& request, const workspace& where);
result<decision<changed_files>> decide(const migrate_request& request, const workspace& where);
result<decision<scope_move_report>> decide(const migrate_scope_request& request,
                                           const workspace& where);
result<decision<changed_files>> decide(const secret_request& request, const workspace& where);
result<decision<intake_report>> decide(const intake_request& request, const workspace& where);

}  // namespace gitmem::curate
