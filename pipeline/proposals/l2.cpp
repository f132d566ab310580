#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/decide.hpp"
#include "pipeline/proposals/description.hpp"
#include "pipeline/proposals/labels.hpp"
#include "pipeline/proposals/outgoing_checks.hpp"
#include "pipeline/proposals/reviewer.hpp"
#include "pipeline/proposals/verdicts.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::proposals {
namespace {

constexpr std::string_view override_marker = "<!-- umx:approval-override -->";
constexpr std::size_t most_violations_listed = 50;

/// Labels and body are only claims, so the case is made from the branch and from `main`.
review_case case_of(const dossier& file, const desk& place) {
  const auto base = place.at(place.main);
  review_case proposed{.changes = file.changes,
                       .labels = labels_for(file.changes, kind_of(file.branch)),
                       .files = paths_of(file.changes),
                       .rules = facts::parse_conventions(base.read(config::layout::conventions)),
                       .evidence = describe(file.changes, place.where())};
  // A model's reason becomes a comment, and may repeat what it was shown.
  withhold_quotations(proposed.evidence, place.where());
  for (const auto& path : proposed.files)
    if (const auto shelf = storage::place_of(base.repo, path))
      for (auto& item : storage::fact_file::parse(*shelf, base.read(path), "", {}, {}).facts())
        if (is_active(item))
          proposed.existing.push_back(std::move(item));
  return proposed;
}

/// Who has put on the label, unless the branch has changed since.
result<std::string> approver_of(const dossier& file, const desk& place) {
  const auto wanted = state_label(proposal_state::approved);
  if (!place.hub || !file.pull || !contains(file.pull->labels, wanted))
    return std::string{};
  GITMEM_TRY(const auto events, place.hub->events(file.number()));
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
  l2_review(desk& place, dossier& file) : place_{place}, file_{file}, head_{file.tip.commit} {}

  result<proposal_state> carry_out(const assessment& judged, const std::string& force_reason) {
    const auto& verdict = judged.verdict;
    GITMEM_TRY(const auto approver, approver_of(file_, place_));
    // A person's word stands above a model's, but not above the conventions.
    if (verdict.action == review_action::reject &&
        (approver.empty() || !verdict.violations.empty()))
      return reject(judged);
    const bool approves = verdict.action == review_action::approve;
    if (approves || !approver.empty())
      GITMEM_CHECK(sign_off(place_, file_, approves ? verdict.reviewer : approver,
                            approves ? tier::automatic : tier::person));
    GITMEM_CHECK(say(comment_on(verdict, head_)));
    if (!approver.empty()) {
      note = format("approved by {}, and merged", approver);
      GITMEM_CHECK(relabel(place_, file_, proposal_state::approved));
      return merge(place_, file_, approver).map([] { return proposal_state::merged; });
    }
    GITMEM_CHECK(relabel(place_, file_, proposal_state::reviewed, !approves));
    if (approves && !force_reason.empty())
      return force(verdict, force_reason);
    note = approves ? "the merge waits for a person's approval" : "a person must decide";
    place_.file_away(file_);
    return proposal_state::reviewed;
  }

  std::string note;

 private:
  result<void> say(const std::string& text) const {
    return place_.hub ? place_.hub->comment(file_.number(), text) : result<void>{};
  }

  /// One bad fact must not take a dream's good ones with it: they are proposed anew.
  result<proposal_state> reject(const assessment& judged) {
    const auto ids = judged.offenders.empty() ? ids_in(file_.changes) : judged.offenders;
    GITMEM_CHECK(turn_down(place_, file_, ids, comment_on(judged.verdict, head_)));
    note = "closed";
    const auto& kind = kind_of(file_.branch);
    if (auto rest = without(file_.changes, ids); kind.is_rolling && !rest.facts.empty()) {
      envelope letter{.branch = fresh_branch(kind, place_.where().now), .writes = 1};
      for (const auto& held : place_.outbox)
        if (!file_.letter && held.branch.starts_with(kind.prefix))
          letter = held;
      fold(letter.unsent, rest);
      place_.operations.emplace_back(store(letter));
      note += "; its other facts are proposed anew";
    }
    return proposal_state::rejected;
  }

  /// The comment comes first: the main guard looks for it as soon as the merge is there.
  result<proposal_state> force(review_verdict verdict, const std::string& reason) {
    GITMEM_CHECK(say(
        format("{}\nMerged without `state: approved`: {}", override_marker, as_markdown(reason))));
    GITMEM_CHECK(merge(place_, file_, format("{} (override: {})", verdict.reviewer, reason)));
    verdict.reason = reason;
    place_.operations.emplace_back(audit_record("approval_override_used", place_.show(file_),
                                                verdict, "l2", place_.where().now));
    note = "merged without a person's approval: " + reason;
    return proposal_state::merged;
  }

  desk& place_;
  dossier& file_;
  std::string head_;
};

}  // namespace
result<decision<l2_report>> decide(const l2_request& request, const workspace& where) {
  if (!request.force_reason.empty())
    GITMEM_CHECK(facts::require_person(where, "force a merge"));
  GITMEM_TRY(const auto model, chosen_reviewer({request.provider, request.model}, where));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(auto found, look_up(request.proposal, request.repo, where));
  auto& place = found.first;
  auto& file = found.second;
  GITMEM_CHECK(check_head(file, request.head));
  GITMEM_CHECK(deliver_whole(place, file));
  const auto head = file.tip.commit;
  GITMEM_TRY(auto judged, assess(case_of(file, place), where, model));
  if (file.pull && is_proposal_branch(file.branch) &&
      judged.verdict.action == review_action::approve && lacks_delta_block(file.pull->body))
    judged.verdict = {review_action::escalate, "its body has no fact-delta block"};

  l2_review review{place, file};
  GITMEM_TRY(const auto state, review.carry_out(judged, one_line(redacted(request.force_reason))));
  decision<l2_report> outcome{.report = {place.show(file), judged.verdict, review.note}};
  outcome.report.reviewed.state = state;
  outcome.report.reviewed.head = head;
  place.operations.emplace_back(
      audit_record("review_completed", outcome.report.reviewed, judged.verdict, "l2", where.now));
  place.hand_over(outcome.changes, message_of(place, file, judged.verdict, state));
  return outcome;
}

}  // namespace gitmem::proposals
