#pragma once

// Every kind of request. A request may have `bool starts_project() const` (see `any_request`), and
// `static constexpr bool only_appends` if carrying it out twice would write twice. One with
// `static constexpr bool minds_review` sees to it itself that no fact gets past review.

#include "messages/requests/capture.hpp"
#include "messages/requests/code_history.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/home.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/models.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/proposals.hpp"
#include "messages/requests/review.hpp"
#include "messages/requests/store.hpp"
#include "messages/requests/sync.hpp"
#include "messages/requests/upkeep.hpp"
#include "messages/requests/viewer.hpp"

namespace gitmem::inline requests {

template <class... Requests>
struct request_list {
  /// Calls `attempt.operator()<Request>(position)` for each kind, until one call returns true.
  static bool first(auto attempt) {
    std::size_t position = 0;
    return (attempt.template operator()<Requests>(position++) || ...);
  }
};

// clang-format off
using all_requests = request_list<
    init_request,
    init_project_request,
    configure_request,
    index_request,
    capture_request,
    dream_request,
    consult_request,
    embed_request,
    catch_up_request,
    upkeep_request,
    archive_request,
    connect_request,
    sync_request,
    proposals_request,
    publish_request,
    settle_request,
    l2_request,
    rollback_request,
    governed_forget_request,
    correction_request,
    hypothesis_request,
    host_request,
    equip_request,
    ingest_request,
    reverts_request,
    codemap_request,
    onboarding_request,
    collect_request,
    import_request,
    carry_request,
    learn_request,
    pending_request,
    pull_request_note_request,
    oss_candidate_request,
    cleanup_request,
    propose_request,
    enrol_request,
    undo_request,
    revert_request,
    move_task_request,
    mute_finding_request,
    drop_gap_request,
    drafts_request,
    quarantine_request,
    merge_request,
    handover_request,
    remember_request,
    confirm_request,
    update_request,
    verify_request,
    promote_request,
    demote_request,
    restore_request,
    used_request,
    dedupe_request,
    diary_request,
    session_end_request,
    artifact_request,
    store_blob_request,
    purge_blobs_request,
    purge_request,
    migrate_request,
    migrate_scope_request,
    secret_request,
    intake_request,
    forget_request,
    gap_request>;
// clang-format on

}  // namespace gitmem::inline requests
