#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/decide.hpp"
#include "pipeline/proposals/description.hpp"
#include "pipeline/proposals/verdicts.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::proposals {
namespace {

result<std::string> person_at(const desk& place) {
  if (place.hub)
    return place.hub->login();
  const auto named = place.git.user_name();
  return named.empty() ? "human" : named;
}

result<strings> ids_named(const strings& parts, const dossier& file) {
  strings ids;
  for (const auto& part : parts) {
    auto matching = ids_in(file.changes);
    std::erase_if(matching,
                  [&](const std::string& id) { return !contains(lower(id), lower(part)); });
    if (matching.size() != 1)
      return fail(errc::not_found, "'{}' names {} of {}; 'gitmem review show' lists them",
                  one_line(part), counted(matching.size(), "fact"), file.branch);
    ids.push_back(matching.front());
  }
  return ids;
}

result<proposal_state> approve_as(const review_verdict& word, desk& place, dossier& file) {
  GITMEM_CHECK(deliver_whole(place, file));
  GITMEM_CHECK(sign_off(place, file, word.reviewer, tier::person));
  GITMEM_CHECK(relabel(place, file, proposal_state::approved));
  if (place.hub && !word.reason.empty())
    GITMEM_CHECK(place.hub->comment(file.number(), "Approved: " + as_markdown(word.reason)));
  GITMEM_CHECK(merge(place, file, word.reviewer));
  return proposal_state::merged;
}

result<proposal_state> reject_as(const review_verdict& word, const strings& parts, desk& place,
                                 dossier& file) {
  GITMEM_TRY(const auto ids, parts.empty() ? ids_in(file.changes) : ids_named(parts, file));
  const auto why = word.reason.empty() ? "." : ": " + as_markdown(word.reason);
  auto rest = without(file.changes, ids);
  if (parts.empty() || rest.empty()) {
    GITMEM_CHECK(turn_down(place, file, ids, "Rejected" + why));
    return proposal_state::rejected;
  }
  auto marks = marks_in(file.changes, ids);
  file.changes = std::move(rest);
  GITMEM_CHECK(place.push(file));
  GITMEM_CHECK(place.announce(file));
  if (place.hub)
    GITMEM_CHECK(place.hub->comment(file.number(),
                                    format("Took out {}{}", as_markdown(join(ids, ", ")), why)));
  place.rule({file.branch, "", file.number(), proposal_state::rejected, std::move(marks)});
  place.file_away(file);
  return proposal_state::extraction;
}

}  // namespace
result<decision<proposals_report>> decide(const settle_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "settle a proposal"));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(auto found, look_up(request.proposal, request.repo, where));
  auto& place = found.first;
  auto& file = found.second;
  GITMEM_CHECK(check_head(file, request.head));
  review_verdict word{request.approves ? review_action::approve : review_action::reject,
                      one_line(redacted(request.reason))};
  GITMEM_TRY(word.reviewer, person_at(place));
  GITMEM_TRY(const auto state, request.approves ? approve_as(word, place, file)
                                                : reject_as(word, request.facts, place, file));

  decision<proposals_report> outcome{.report = {{place.show(file)}}};
  auto& settled = outcome.report.proposals.front();
  settled.state = state;
  settled.problem.clear();
  place.operations.emplace_back(audit_record("review_completed", settled, word, "l3", where.now));
  place.hand_over(outcome.changes, message_of(place, file, word, state));
  return outcome;
}

}  // namespace gitmem::proposals
