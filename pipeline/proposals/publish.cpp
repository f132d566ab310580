#include <algorithm>

#include "pipeline/proposals/decide.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/outgoing_checks.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/proposals/proposals.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::proposals {
namespace {

constexpr std::size_t dreams_between_updates = 5;
constexpr double days_between_updates = 1;
constexpr int most_pushes = 3;

/// Dreams run at the end of every turn, and a reviewer is not to hear of each.
bool is_due(const envelope& letter, const publish_request& request, timestamp now) {
  return letter.waits() && (request.with_dream || !letter.branch.starts_with(kinds::dream.prefix) ||
                            !letter.sent || letter.writes >= dreams_between_updates ||
                            std::abs(days_between(*letter.sent, now)) >= days_between_updates);
}

/// A rolling proposal joins the one that is open, whichever machine opened it.
result<dossier> destination_of(envelope letter, const desk& place) {
  auto branch = letter.branch;
  if (const auto& kind = kind_of(branch); kind.is_rolling) {
    const auto tip = place.tips.find(branch);
    if (tip == place.tips.end() || place.settled.has_closed(tip->second.commit))
      branch = place.open_branch(kind.prefix);
    if (branch.empty())
      branch = letter.sent ? fresh_branch(kind, place.where().now) : letter.branch;
    // One fact that repeats private text must not hold up a dream's others.
    if (!place.git.remote_url().empty()) {
      GITMEM_TRY(const auto unfit, private_parts_of(letter.unsent, place.where()));
      letter.unsent = without(letter.unsent, unfit.ids);
    }
  }
  if (branch != letter.branch || place.settled.has_closed(letter.number)) {
    letter.number = 0;
    letter.url.clear();
  }
  return place.dossier_of(branch, std::move(letter));
}

/// Nothing is left of it: its sessions took it back, or `main` has it by now.
result<void> withdraw(dossier& file, desk& place) {
  if (file.pull && place.hub) {
    GITMEM_CHECK(place.hub->comment(file.pull->number, "Nothing is left to review here."));
    GITMEM_CHECK(place.hub->close(file.pull->number));
  }
  if (!file.tip.commit.empty() && !place.settled.has_closed(file.tip.commit))
    place.rule({file.branch, file.tip.commit, file.number(), proposal_state::rejected});
  return {};
}

bool says_something_new(const dossier& file, const desk& place) {
  if (file.tip.commit.empty() || place.settled.has_closed(file.tip.commit))
    return true;
  const auto laid_out = [&](const delta& changes) {
    return lay_out(changes, place.at(place.main), place.stamp()).value_or(storage::file_contents{});
  };
  const auto pushed = place.dossier_of(file.branch, std::nullopt);
  return !pushed || laid_out(pushed->changes) != laid_out(file.changes);
}

class publisher {
 public:
  explicit publisher(desk& place) : place_{place}, reached_{place.refresh()} {
    // Without `gh`, a new branch can still be pushed; an old one's pull request may be closed.
    can_push_ = reached_ ? reached_ : place.hub ? place.fetch() : reached_;
  }

  result<void> send(const envelope& letter, std::vector<proposal>& sent) {
    for (int attempt = 1;; ++attempt) {
      GITMEM_TRY(auto file, destination_of(letter, place_));
      const auto delivered = deliver(file);
      if (!delivered && delivered.error().code == errc::conflict && attempt < most_pushes &&
          place_.refresh())
        continue;
      if (delivered && file.changes.empty()) {
        place_.operations.emplace_back(discard(letter));
        return {};
      }
      const auto problem = delivered ? "" : delivered.error().message;
      place_.file_away(file, problem);
      sent.push_back(place_.show(file));
      sent.back().problem = problem;
      return {};
    }
  }

  /// Deletes the branches and envelopes of settled proposals. What fails is left for next time.
  void tidy(const std::vector<envelope>& idle) {
    if (!reached_)
      return;
    std::vector<storage::branch_move> deletions;
    for (const auto& [branch, tip] : place_.tips)
      if (is_proposal_branch(branch) && place_.settled.has_closed(tip.commit) &&
          !contains(place_.pulls, branch, &storage::github::pull_request::branch))
        deletions.push_back({branch, tip.commit, ""});
    if (place_.git.move(deletions))
      for (const auto& gone : deletions)
        place_.tips.erase(gone.branch);
    for (const auto& letter : idle)
      if (!letter.waits() && !place_.tips.contains(letter.branch))
        place_.operations.emplace_back(discard(letter));
  }

 private:
  result<void> deliver(dossier& file) {
    GITMEM_CHECK(can_push_);
    const bool wants_pull = file.letter && file.letter->wants_pull;
    if (!reached_ && (!file.tip.commit.empty() || file.changes.empty()) && wants_pull)
      return reached_;
    if (file.changes.empty())
      return withdraw(file, place_);
    const bool is_news = says_something_new(file, place_);
    if (is_news)
      GITMEM_CHECK(place_.push(file));
    else if (file.letter)
      *file.letter = {.branch = file.branch,
                      .wants_pull = wants_pull,
                      .sent = now(),
                      .has_local_branch = file.letter->has_local_branch,
                      .problem = file.letter->problem,
                      .as_read = file.letter->as_read};
    if (!wants_pull && !file.pull)
      return {};
    GITMEM_CHECK(reached_);
    const bool was_cut_short =
        (file.letter && !file.letter->problem.empty()) || (file.pull && file.pull->labels.empty());
    return is_news || was_cut_short || !file.pull ? place_.announce(file) : result<void>{};
  }

  desk& place_;
  result<void> reached_;
  result<void> can_push_;
};

result<void> publish_from(const repo_ref& repo, const publish_request& request,
                          const workspace& where, decision<proposals_report>& outcome) {
  // Two jobs at once would each open the other's pull request.
  GITMEM_TRY(const auto lock, storage::lock_file(repo.root / "local/proposals.lock"));
  GITMEM_TRY(auto place, desk::open(where, repo.kind));
  auto& sent = outcome.report.proposals;
  std::vector<envelope> due;
  std::vector<envelope> idle;
  for (const auto& letter : place.outbox)
    (is_due(letter, request, where.now) ? due : idle).push_back(letter);
  // What another job has sent since this one began may be this one's.
  for (const auto& letter : idle)
    if (letter.sent >= where.now && !kind_of(letter.branch).is_rolling) {
      GITMEM_TRY(const auto file, place.dossier_of(letter.branch, letter));
      sent.push_back(place.show(file));
    }
  const bool has_branches = std::ranges::any_of(
      place.tips, [](const auto& tip) { return is_proposal_branch(tip.first); });
  const bool tidies = request.tidies && (has_branches || !idle.empty());
  if (due.empty() && !tidies)
    return {};
  publisher sender{place};
  for (const auto& letter : due)
    GITMEM_CHECK(sender.send(letter, sent));
  sender.tidy(idle);
  place.hand_over(outcome.changes, "umx: note what was settled on GitHub");
  return {};
}

}  // namespace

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
    outcome.report.proposals.push_back(found->first.show(found->second));
    return outcome;
  }
  GITMEM_TRY(auto desks, desk::open_all(where, request.repo));
  for (auto& place : desks) {
    if (const auto reached = request.fetch ? place.refresh() : result<void>{}; !reached)
      add_once(outcome.report.problems, reached.error().message);
    GITMEM_TRY(const auto files, place.dossiers());
    for (const auto& file : files)
      outcome.report.proposals.push_back(place.show(file));
    place.hand_over(outcome.changes, "umx: note what was settled on GitHub");
  }
  return outcome;
}

result<decision<proposals_report>> decide(const publish_request& request, const workspace& where) {
  decision<proposals_report> outcome;
  for (const auto& repo : storage::repos_of(where))
    if (storage::is_folder(repo.root / ".git"))
      GITMEM_CHECK(publish_from(repo, request, where, outcome));
  return outcome;
}

}  // namespace gitmem::proposals
