#include "pipeline/proposals/review/listing.hpp"

#include <charconv>

#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/remote.hpp"

namespace gitmem::proposals::review {

proposal show(const proposal_store& store, const open_proposal& pending) {
  const auto state = pending.pull                 ? state_by(pending.pull->labels)
                     : pending.tip.commit.empty() ? proposal_state::unsent
                     : pending.tip.subject.starts_with(review_subject) ? proposal_state::reviewed
                                                                       : proposal_state::extraction;
  return {.repo = store.repo.kind,
          .branch = pending.branch,
          .title = pending.pull && !is_proposal_branch(pending.branch)
                       ? one_line(pending.pull->title)
                       : title_of(pending.branch, pending.changes),
          .state = state,
          .head = pending.tip.commit,
          .number = pending.number(),
          .url = pending.pull     ? pending.pull->url
                 : pending.queued ? pending.queued->url
                                  : "",
          .labels = pending.pull
                        ? pending.pull->labels
                        : relabelled({}, labels_for(pending.changes, kind_of(pending.branch)),
                                     std::max(state, proposal_state::extraction)),
          .files = paths_of(pending.changes),
          .changes = describe(pending.changes, store.where()),
          .problem = pending.queued ? pending.queued->problem : ""};
}

std::size_t number_in(std::string_view words) {
  const auto digits = trim(words, "# ");
  std::size_t number = 0;
  return std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() ? number : 0;
}

result<std::pair<proposal_store, open_proposal>> look_up(const std::string& wanted,
                                                         std::optional<repo_kind> only,
                                                         const workspace& where, bool fetches) {
  // Each repository counts its own pull requests, so a number is the project's unless told.
  const auto number = number_in(wanted);
  if (number > 0 && !only && where.has_project())
    only = repo_kind::project;
  GITMEM_TRY(auto stores, proposal_store::open_all(where, only));
  std::vector<std::pair<proposal_store, open_proposal>> found;
  for (auto& each : stores) {
    if (fetches)
      GITMEM_CHECK(refresh(each));
    GITMEM_TRY(auto all_open, each.open_proposals());
    for (auto& pending : all_open) {
      if (pending.branch == wanted || (number > 0 && pending.number() == number))
        return std::pair{std::move(each), std::move(pending)};
      if (!wanted.empty() && (number == 0 || !each.hub) && contains(pending.branch, lower(wanted)))
        found.emplace_back(each, std::move(pending));
    }
  }
  if (found.size() > 1)
    return fail(errc::invalid, "'{}' is part of both {} and {}; give more of the branch",
                one_line(wanted), found[0].second.branch, found[1].second.branch);
  if (found.empty())
    return fail(errc::not_found, "no open proposal is '{}'; 'gitmem review list' shows them",
                one_line(wanted));
  return std::move(found.front());
}

result<std::vector<proposal>> open_proposals(const workspace& where) {
  return decide(proposals_request{.fetch = false}, where).map([](auto listed) {
    return std::move(listed.report.proposals);
  });
}

std::string notice_of(const proposal& sent) {
  if (!sent.problem.empty())
    return format(
        "This needs a review, and is kept as the proposal {}, but {}: {}. "
        "'gitmem sync' tries again.",
        sent.branch, sent.head.empty() ? "it is not sent" : "it has not reached its reviewers",
        sent.problem);
  if (sent.number > 0)
    return format("Proposed in pull request #{} ({}); it takes effect once that is approved.",
                  sent.number, sent.url);
  return format("Proposed on the branch {0}; it takes effect after 'gitmem review approve {0}'.",
                sent.branch);
}

result<decision<proposals_report>> decide(const proposals_request& request,
                                          const workspace& where) {
  decision<proposals_report> outcome;
  if (!request.only.empty()) {
    auto found = look_up(request.only, request.repo, where, request.fetch);
    if (!found && request.fetch && found.error().code != errc::not_found) {
      outcome.report.problems.push_back(found.error().message);
      found = look_up(request.only, request.repo, where, false);
    }
    GITMEM_CHECK(found);
    outcome.report.proposals.push_back(show(found->first, found->second));
    return outcome;
  }
  GITMEM_TRY(auto stores, proposal_store::open_all(where, request.repo));
  for (auto& store : stores) {
    if (const auto reached = request.fetch ? refresh(store) : result<void>{}; !reached)
      add_once(outcome.report.problems, reached.error().message);
    GITMEM_TRY(const auto all_open, store.open_proposals());
    for (const auto& pending : all_open)
      outcome.report.proposals.push_back(show(store, pending));
    store.add_writes_to(outcome.changes, "umx: note what was settled on GitHub");
  }
  return outcome;
}

}  // namespace gitmem::proposals::review
