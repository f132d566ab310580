#pragma once

#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/proposals.hpp"
#include "messages/requests/sync.hpp"
#include "pipeline/edit/user_promotion.hpp"
#include "pipeline/proposals/review/checkup.hpp"

/// The JSON of syncs, proposals and their review, and of facts that several projects have.
namespace gitmem::inline common {

GITMEM_SHAPE(repo_sync, ("repo", it.project.empty() ? "user" : "project"),
             ("project", or_null(it.project)), ("path", it.root), ("url", or_null(it.url)), status,
             pushed, queued, sessions_kept, redacted, ("files_pulled", it.arrived.files),
             ("facts_added", it.arrived.facts_added), ("facts_removed", it.arrived.facts_removed),
             ("conflicts", it.arrived.conflicts), ("quarantined", it.arrived.quarantined),
             ("ignored", it.arrived.ignored), ("problem", or_null(it.problem)), paths)

struct sync_view {
  bool ok = true;
  const std::vector<repo_sync>& repos;
};
GITMEM_SHAPE(sync_view, ok, repos)

/// A proposal that is no pull request has the number 0.
inline json number_or_null(std::size_t number) {
  return number > 0 ? json{number} : json{};
}

GITMEM_SHAPE(proposed_change, ("change", it.kind), ("fact_id", or_null(it.id)), text,
             ("detail", or_null(it.detail)), ("quotation", or_null(it.quotation)),
             ("source", or_null(it.source)))
GITMEM_SHAPE(proposal, title, branch, labels, ("files_changed", it.files), repo, state,
             ("number", number_or_null(it.number)), ("url", or_null(it.url)),
             ("head_sha", or_null(it.head)), ("problem", or_null(it.problem)), changes)

struct proposed_view : proposed_report {
  std::optional<proposal> made;
};
GITMEM_SHAPE(proposed_view,
             ("status", !it.made                   ? "skipped"
                        : it.made->problem.empty() ? "ok"
                                                   : "queued"),
             ("proposal", it.made), changes)

/// A dream's JSON, with the proposal that holds its facts.
struct proposed_dream_view {
  json dream;
  std::optional<proposal> open;
};
GITMEM_SHAPE(proposed_dream_view, (it.dream),
             ("pr_proposal", it.open, only_if{it.open.has_value()}))

GITMEM_SHAPE(l2_report,
             ("status", it.verdict.action == review_action::approve &&
                                it.reviewed.state != proposal_state::merged
                            ? "blocked"
                            : "ok"),
             ("action", it.verdict.action), ("reason", it.verdict.reason), audit_note,
             ("pr_number", number_or_null(it.reviewed.number)),
             ("files_changed", it.reviewed.files), ("labels", it.reviewed.labels),
             ("violations", it.verdict.violations), ("reviewed_by", it.verdict.reviewer),
             ("branch", it.reviewed.branch), ("head_sha", it.reviewed.head),
             ("state", it.reviewed.state))

struct failed_review_view : error {};
GITMEM_SHAPE(failed_review_view, ("status", "error"), ("reason", it.message))

GITMEM_SHAPE(hypothesis_report, ("branch", or_null(it.branch)), ("proposed", it.is_proposed),
             changes)

GITMEM_SHAPE(proposals::review::label_drift, ("number", number_or_null(it.number)),
             ("issues", it.faults))

struct checkup_counts_view : proposals::review::checkup {};
GITMEM_SHAPE(checkup_counts_view, ("open_governance_prs", it.open.size()),
             ("stale_branch_count", it.stale_branches.size()),
             ("label_drift_count", it.drift.size()))
GITMEM_SHAPE(proposals::review::checkup, repo, mode, governed, ("ok", it.is_ok()), flags, errors,
             ("summary", checkup_counts_view{it}), ("open_prs", it.open), stale_branches,
             ("label_drift", it.drift), last_l2_review)

GITMEM_SHAPE(occurrence, ("repo", it.project), ("fact_id", it.id), topic,
             ("encoding_strength", it.strength), created)
GITMEM_SHAPE(recurrence, key, text,
             ("repos", json::array(it.occurrences, std::mem_fn(&occurrence::project))),
             ("repo_count", it.occurrences.size()), ("eligible", it.obstacles.empty()),
             ("already_in_user_repo", contains(it.obstacles, obstacle::in_user_memory)),
             ("blocked_reasons", it.obstacles), occurrences)

struct thresholds_view {};
GITMEM_SHAPE(thresholds_view, ("min_repos", edit::threshold::projects),
             ("min_strength", edit::threshold::strength), ("min_age_days", edit::threshold::days))

GITMEM_SHAPE(edit::survey, ("mode", "cross_project"), ("repos", it.projects),
             ("repos_scanned", it.projects.size()), ("thresholds", thresholds_view{}),
             ("candidates", it.found), ("candidate_count", it.found.size()),
             ("eligible_candidate_count",
              std::ranges::count_if(it.found,
                                    [](const recurrence& each) { return each.obstacles.empty(); })))

struct promotion_preview_view : recurrence {};
GITMEM_SHAPE(promotion_preview_view, ("mode", "cross_project_proposal"),
             ("thresholds", thresholds_view{}), ("candidate", encoded<recurrence>(it)),
             ("proposal_ready", it.obstacles.empty()), ("blocked_reasons", it.obstacles),
             ("target_repo", "user"), target_file)

struct promotion_view : propose_request::report {
  std::optional<proposal> sent;
};
GITMEM_SHAPE(promotion_view, ("status", it.sent && !it.sent->problem.empty() ? "queued" : "ok"),
             ("mode", "cross_project_proposal"), ("branch", or_null(it.branch)),
             ("pr_proposal", it.sent), ("target_repo", "user"),
             ("target_file", it.proposed.target_file), ("fact_id", it.id),
             ("proposal", it.proposed))

}  // namespace gitmem::inline common
