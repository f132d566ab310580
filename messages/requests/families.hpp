#pragma once

#include "messages/base/one_of.hpp"

/// Every kind of request, by the actor that takes it, and every kind of report.
namespace gitmem::inline requests {

// clang-format off
/// Each takes several steps, in the sequence that `actors/flows` gives them.
struct any_flow_request : one_of<
    struct init_request,
    struct init_project_request,
    struct configure_request,
    struct index_request,
    struct capture_request,
    struct dream_request,
    struct model_request,
    struct full_dream_request,
    struct dream_all_request,
    struct embed_request,
    struct catch_up_request,
    struct upkeep_request,
    struct connect_request,
    struct sync_request,
    struct ingest_request,
    struct host_user_request,
    struct finish_hosting_request,
    struct set_mode_request,
    struct import_backup_request> {
  using one_of::one_of;
};

/// What a person or an agent changes on purpose: `pipeline/edit` and `pipeline/purge`.
struct any_edit_request : one_of<
    struct remember_request,
    struct pending_request,
    struct confirm_request,
    struct update_request,
    struct verify_request,
    struct promote_request,
    struct demote_request,
    struct restore_request,
    struct forget_request,
    struct used_request,
    struct propose_request,
    struct enrol_request,
    struct undo_request,
    struct revert_request,
    struct keep_both_request,
    struct reword_draft_request,
    struct move_task_request,
    struct mute_finding_request,
    struct gap_request,
    struct drop_gap_request,
    struct drafts_request,
    struct quarantine_request,
    struct merge_request,
    struct dedupe_request,
    struct handover_request,
    struct archive_request,
    struct migrate_request,
    struct migrate_scope_request,
    struct secret_request,
    struct import_store_request,
    struct intake_request,
    struct purge_request> {
  using one_of::one_of;
};

/// For `pipeline/notes`.
struct any_note_request : one_of<
    struct learn_request,
    struct pull_request_note_request,
    struct oss_candidate_request,
    struct cleanup_request,
    struct diary_request,
    struct artifact_request> {
  using one_of::one_of;
};

/// For `pipeline/capture`.
struct any_capture_request : one_of<
    struct collect_request,
    struct import_request,
    struct store_blob_request,
    struct purge_blobs_request> {
  using one_of::one_of;
};

/// For `pipeline/code_history`.
struct any_code_history_request : one_of<
    struct reverts_request,
    struct codemap_request,
    struct onboarding_request> {
  using one_of::one_of;
};

/// For `pipeline/proposals/review`. These may wait for the network.
struct any_review_request : one_of<
    struct proposals_request,
    struct publish_request,
    struct settle_request,
    struct l2_request,
    struct rollback_request,
    struct governed_forget_request,
    struct correction_request,
    struct hypothesis_request,
    struct host_request,
    struct equip_request> {
  using one_of::one_of;
};

struct any_report : one_of<
    struct archive_report,
    struct capture_report,
    struct changed_files,
    struct cleanup_report,
    struct codebase_report,
    struct collect_report,
    struct connect_report,
    struct dream_all_report,
    struct dream_report,
    struct edit_report,
    struct embed_report,
    struct full_dream_report,
    struct gap_signal,
    struct handover_report,
    struct home_report,
    struct hosting_report,
    struct hypothesis_report,
    struct import_report,
    struct import_store_report,
    struct index_report,
    struct ingest_report,
    struct intake_report,
    struct kept_report,
    struct l2_report,
    struct merge_report,
    struct mode_report,
    struct model_report,
    struct note_report,
    struct proposal_report,
    struct proposals_report,
    struct proposed_report,
    struct purge_report,
    struct purged_blobs,
    struct scope_move_report,
    struct sync_report,
    struct undo_report> {
  using one_of::one_of;
};
// clang-format on

}  // namespace gitmem::inline requests
