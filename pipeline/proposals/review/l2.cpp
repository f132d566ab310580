#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "pipeline/proposals/review/outgoing_checks.hpp"
#include "pipeline/proposals/review/remote.hpp"
#include "pipeline/proposals/review/reviewer.hpp"
#include "pipeline/proposals/review/verdicts.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::proposals::review {
namespace {

constexpr std::string_view override_marker = "<!-- umx:approval-override -->";
constexpr std::size_t most_violations_listed = 50;

/// Labels and body are only claims, so the case is made from the branch and from `main`.
review_case case_of(const open_proposal& pending, const proposal_store& store) {
  const auto base = store.at(store.main);
  review_case proposed{.changes = pending.changes,
                       .labels = labels_for(pending.changes, kind_of(pending.branch)),
                       .files = paths_of(pending.changes),
                       .rules = facts::parse_conventions(base.read(config::layout::conventions)),
                       .evidence = describe(pending.changes, store.where())};
  // A model's reason becomes a comment, and may repeat what it was shown.
  withhold_quotations(proposed.evidence, store.where());
  for (const auto& path : proposed.files)
    if (const auto shelf = storage::place_of(base.repo, path))
      for (auto& item : storage::fact_file::parse(*shelf, base.read(path), "", {}, {}).facts())
        if (is_active(item))
          proposed.existing.push_back(std::move(item));
  return proposed;
}

/// Who has put on the label, unless the branch has changed since.
result<std::string> approver_of(const open_proposal& pending, const proposal_store& store) {
  const auto wanted = state_label(proposal_state::approved);
  if (!store.hub || !pending.pull || !contains(pending.pull->labels, wanted))
    return std::string{};
  GITMEM_TRY(const auto events, store.hub->events(pending.number()));
  std::string approver;
  for (const auto& [label, actor, commit_message] : events)
    if (label == wanted)
      approver = actor;
    else if (label.empty() && !commit_message.starts_with(review_subject))
      approver.clear();
  return approver;
}

std::string comment_on(const review_verdict& verdict, const std::string& head) {
  auto text = format("<!-- umx:l2-review -->\n**L2: {}**, as {}.\n", name(verdict.action),
                     as_markdown(verdict.reason));
  for (std::size_t n = 0; n < std::min(verdict.violations.size(), most_violations_listed); ++n)
    text += format("- {}\n", as_markdown(verdict.violations[n]));
  return format("{}\n<sub>Reviewed by {} at {}</sub>", text, as_markdown(verdict.reviewer), head);
}

class l2_review {
 public:
  l2_review(proposal_store& store, open_proposal& pending)
      : store_{store}, pending_{pending}, head_{pending.tip.commit} {}

  result<proposal_state> carry_out(const assessment& judged, const std::string& force_reason) {
    const auto& verdict = judged.verdict;
    GITMEM_TRY(const auto approver, approver_of(pending_, store_));
    // A person's word stands above a model's, but not above the conventions.
    if (verdict.action == review_action::reject &&
        (approver.empty() || !verdict.violations.empty()))
      return reject(judged);
    const bool approves = verdict.action == review_action::approve;
    if (approves || !approver.empty())
      GITMEM_CHECK(sign_off(store_, pending_, approves ? verdict.reviewer : approver,
                            approves ? tier::automatic : tier::person));
    GITMEM_CHECK(say(comment_on(verdict, head_)));
    if (!approver.empty()) {
      note = format("approved by {}, and merged", approver);
      GITMEM_CHECK(relabel(store_, pending_, proposal_state::approved));
      return merge(store_, pending_, approver).map([] { return proposal_state::merged; });
    }
    GITMEM_CHECK(relabel(store_, pending_, proposal_state::reviewed, !approves));
    if (approves && !force_reason.empty())
      return force(verdict, force_reason);
    note = approves ? "the merge waits for a person's approval" : "a person must decide";
    store_.keep_queued(pending_);
    return proposal_state::reviewed;
  }

  std::string note;

 private:
  result<void> say(const std::string& text) const {
    return store_.hub ? store_.hub->comment(pending_.number(), text) : result<void>{};
  }

  /// One bad fact must not take a dream's good ones with it: they are proposed anew.
  result<proposal_state> reject(const assessment& judged) {
    const auto ids = judged.offenders.empty() ? ids_in(pending_.changes) : judged.offenders;
    GITMEM_CHECK(turn_down(store_, pending_, ids, comment_on(judged.verdict, head_)));
    note = "closed";
    const auto& kind = kind_of(pending_.branch);
    if (auto rest = without(pending_.changes, ids); kind.is_rolling && !rest.facts.empty()) {
      queued_proposal queued{.branch = fresh_branch(kind, store_.where().now), .writes = 1};
      for (const auto& held : store_.outbox)
        if (!pending_.queued && held.branch.starts_with(kind.prefix))
          queued = held;
      fold(queued.unsent, rest);
      store_.operations.emplace_back(enqueue(queued));
      note += "; its other facts are proposed anew";
    }
    return proposal_state::rejected;
  }

  /// The comment comes first: the main guard looks for it as soon as the merge is there.
  result<proposal_state> force(review_verdict verdict, const std::string& reason) {
    GITMEM_CHECK(say(
        format("{}\nMerged without `state: approved`: {}", override_marker, as_markdown(reason))));
    GITMEM_CHECK(merge(store_, pending_, format("{} (override: {})", verdict.reviewer, reason)));
    verdict.reason = reason;
    store_.operations.emplace_back(audit_record("approval_override_used", show(store_, pending_),
                                                verdict, "l2", store_.where().now));
    note = "merged without a person's approval: " + reason;
    return proposal_state::merged;
  }

  proposal_store& store_;
  open_proposal& pending_;
  std::string head_;
};

}  // namespace

result<decision<l2_report>> decide(const l2_request& request, const workspace& where) {
  if (!request.force_reason.empty())
    GITMEM_CHECK(facts::require_person(where, "force a merge"));
  GITMEM_TRY(const auto model, chosen_reviewer({request.provider, request.model}, where));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(auto found, look_up(request.proposal, request.repo, where));
  auto& store = found.first;
  auto& pending = found.second;
  GITMEM_CHECK(check_head(pending, request.head));
  GITMEM_CHECK(deliver_whole(store, pending));
  const auto head = pending.tip.commit;
  GITMEM_TRY(auto judged, assess(case_of(pending, store), where, model));
  if (pending.pull && is_proposal_branch(pending.branch) &&
      judged.verdict.action == review_action::approve && lacks_delta_block(pending.pull->body))
    judged.verdict = {review_action::escalate, "its body has no fact-delta block"};

  l2_review review{store, pending};
  GITMEM_TRY(const auto state, review.carry_out(judged, one_line(redacted(request.force_reason))));
  decision<l2_report> outcome{.report = {show(store, pending), judged.verdict, review.note}};
  outcome.report.reviewed.state = state;
  outcome.report.reviewed.head = head;
  store.operations.emplace_back(
      audit_record("review_completed", outcome.report.reviewed, judged.verdict, "l2", where.now));
  store.add_writes_to(outcome.changes, message_of(store, pending, judged.verdict, state));
  return outcome;
}

}  // namespace gitmem::proposals::review
