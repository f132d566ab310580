#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "pipeline/proposals/review/remote.hpp"
#include "pipeline/proposals/review/verdicts.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::proposals::review {
namespace {

result<std::string> person_at(const proposal_store& store) {
  if (store.hub)
    return store.hub->login();
  const auto named = store.git.user_name();
  return named.empty() ? "human" : named;
}

result<strings> ids_named(const strings& parts, const open_proposal& pending) {
  strings ids;
  for (const auto& part : parts) {
    auto matching = ids_in(pending.changes);
    std::erase_if(matching,
                  [&](const std::string& id) { return !contains(lower(id), lower(part)); });
    if (matching.size() != 1)
      return fail(errc::not_found, "'{}' names {} of {}; 'gitmem review show' lists them",
                  one_line(part), counted(matching.size(), "fact"), pending.branch);
    ids.push_back(matching.front());
  }
  return ids;
}

result<proposal_state> approve_as(const review_verdict& word, proposal_store& store,
                                  open_proposal& pending) {
  GITMEM_CHECK(deliver_whole(store, pending));
  GITMEM_CHECK(sign_off(store, pending, word.reviewer, tier::person));
  GITMEM_CHECK(relabel(store, pending, proposal_state::approved));
  if (store.hub && !word.reason.empty())
    GITMEM_CHECK(store.hub->comment(pending.number(), "Approved: " + as_markdown(word.reason)));
  GITMEM_CHECK(merge(store, pending, word.reviewer));
  return proposal_state::merged;
}

result<proposal_state> reject_as(const review_verdict& word, const strings& parts,
                                 proposal_store& store, open_proposal& pending) {
  GITMEM_TRY(const auto ids, parts.empty() ? ids_in(pending.changes) : ids_named(parts, pending));
  const auto why = word.reason.empty() ? "." : ": " + as_markdown(word.reason);
  auto rest = without(pending.changes, ids);
  if (parts.empty() || rest.empty()) {
    GITMEM_CHECK(turn_down(store, pending, ids, "Rejected" + why));
    return proposal_state::rejected;
  }
  auto marks = marks_in(pending.changes, ids);
  pending.changes = std::move(rest);
  GITMEM_CHECK(push(store, pending));
  GITMEM_CHECK(announce(store, pending));
  if (store.hub)
    GITMEM_CHECK(store.hub->comment(pending.number(),
                                    format("Took out {}{}", as_markdown(join(ids, ", ")), why)));
  store.rule({pending.branch, "", pending.number(), proposal_state::rejected, std::move(marks)});
  store.keep_queued(pending);
  return proposal_state::extraction;
}

}  // namespace

result<decision<proposals_report>> decide(const settle_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "settle a proposal"));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(auto found, look_up(request.proposal, request.repo, where));
  auto& store = found.first;
  auto& pending = found.second;
  GITMEM_CHECK(check_head(pending, request.head));
  review_verdict word{request.approves ? review_action::approve : review_action::reject,
                      one_line(redacted(request.reason))};
  GITMEM_TRY(word.reviewer, person_at(store));
  GITMEM_TRY(const auto state, request.approves ? approve_as(word, store, pending)
                                                : reject_as(word, request.facts, store, pending));

  decision<proposals_report> outcome{.report = {{show(store, pending)}}};
  auto& settled = outcome.report.proposals.front();
  settled.state = state;
  settled.problem.clear();
  store.operations.emplace_back(audit_record("review_completed", settled, word, "l3", where.now));
  store.add_writes_to(outcome.changes, message_of(store, pending, word, state));
  return outcome;
}

}  // namespace gitmem::proposals::review
