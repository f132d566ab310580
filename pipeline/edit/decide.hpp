#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/review.hpp"
#include "messages/requests/store.hpp"
#include "messages/requests/upkeep.hpp"
#include "messages/requests/viewer.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::edit {

/// Refuses what could not be saved whatever the memory holds.
result<void> check_remembered(const remember_request& request, const workspace& where);

result<decision<proposal_report>> decide(const propose_request& request, const workspace& where);
result<decision<archive_report>> decide(const archive_request& request, const workspace& where);
result<decision<edit_report>> decide(const confirm_request& request, const workspace& where);
result<decision<edit_report>> decide(const forget_request& request, const workspace& where);
result<decision<edit_report>> decide(const revert_request& request, const workspace& where);
result<decision<edit_report>> decide(const keep_both_request& request, const workspace& where);
result<decision<edit_report>> decide(const reword_draft_request& request, const workspace& where);
result<decision<edit_report>> decide(const move_task_request& request, const workspace& where);
result<decision<edit_report>> decide(const mute_finding_request& request, const workspace& where);
result<decision<gap_signal>> decide(const drop_gap_request& request, const workspace& where);
result<decision<edit_report>> decide(const remember_request& request, const workspace& where);
result<decision<merge_report>> decide(const dedupe_request& request, const workspace& where);
result<decision<changed_files>> decide(const migrate_request& request, const workspace& where);
result<decision<scope_move_report>> decide(const migrate_scope_request& request,
                                           const workspace& where);
result<decision<edit_report>> decide(const promote_request& request, const workspace& where);
result<decision<edit_report>> decide(const demote_request& request, const workspace& where);
result<decision<edit_report>> decide(const restore_request& request, const workspace& where);
result<decision<edit_report>> decide(const update_request& request, const workspace& where);
result<decision<edit_report>> decide(const verify_request& request, const workspace& where);
result<decision<edit_report>> decide(const used_request& request, const workspace& where);
result<decision<changed_files>> decide(const secret_request& request, const workspace& where);
result<decision<edit_report>> decide(const drafts_request& request, const workspace& where);
result<decision<gap_signal>> decide(const gap_request& request, const workspace& where);
result<decision<handover_report>> decide(const handover_request& request, const workspace& where);
result<decision<merge_report>> decide(const merge_request& request, const workspace& where);
result<decision<edit_report>> decide(const quarantine_request& request, const workspace& where);
result<decision<undo_report>> decide(const undo_request& request, const workspace& where);
result<decision<note_report>> decide(const pending_request& request, const workspace& where);

/// Opening the job has registered the project, which is all that this asks for.
inline result<decision<home_report>> decide(const enrol_request& /*request*/,
                                            const workspace& where) {
  return decision<home_report>{{}, {where.repo().root}};
}

}  // namespace gitmem::edit
