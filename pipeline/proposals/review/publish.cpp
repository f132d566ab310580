#include <algorithm>

#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "pipeline/proposals/review/outgoing_checks.hpp"
#include "pipeline/proposals/review/remote.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::proposals::review {
namespace {

constexpr std::size_t dreams_between_updates = 5;
constexpr double days_between_updates = 1;
constexpr int most_pushes = 3;

/// Dreams run at the end of every turn, and a reviewer is not to hear of each.
bool is_due(const queued_proposal& queued, const publish_request& request, timestamp now) {
  return queued.waits() && (request.with_dream || !queued.branch.starts_with(kinds::dream.prefix) ||
                            !queued.sent || queued.writes >= dreams_between_updates ||
                            std::abs(days_between(*queued.sent, now)) >= days_between_updates);
}

/// A rolling proposal joins the one that is open, whichever machine opened it.
result<open_proposal> destination_of(queued_proposal queued, const proposal_store& store) {
  auto branch = queued.branch;
  if (const auto& kind = kind_of(branch); kind.is_rolling) {
    const auto tip = store.tips.find(branch);
    if (tip == store.tips.end() || store.settled.has_closed(tip->second.commit))
      branch = store.open_branch(kind.prefix);
    if (branch.empty())
      branch = queued.sent ? fresh_branch(kind, store.where().now) : queued.branch;
    // One fact that repeats private text must not hold up a dream's others.
    if (!store.git.remote_url().empty()) {
      GITMEM_TRY(const auto unfit, private_parts_of(queued.unsent, store.where()));
      queued.unsent = without(queued.unsent, unfit.ids);
    }
  }
  if (branch != queued.branch || store.settled.has_closed(queued.number)) {
    queued.number = 0;
    queued.url.clear();
  }
  return store.proposal_on(branch, std::move(queued));
}

/// Nothing is left of it: its sessions took it back, or `main` has it by now.
result<void> withdraw(open_proposal& pending, proposal_store& store) {
  if (pending.pull && store.hub) {
    GITMEM_CHECK(store.hub->comment(pending.pull->number, "Nothing is left to review here."));
    GITMEM_CHECK(store.hub->close(pending.pull->number));
  }
  if (!pending.tip.commit.empty() && !store.settled.has_closed(pending.tip.commit))
    store.rule({pending.branch, pending.tip.commit, pending.number(), proposal_state::rejected});
  return {};
}

bool says_something_new(const open_proposal& pending, const proposal_store& store) {
  if (pending.tip.commit.empty() || store.settled.has_closed(pending.tip.commit))
    return true;
  const auto laid_out = [&](const delta& changes) {
    return lay_out(changes, store.at(store.main), store.stamp()).value_or(storage::file_contents{});
  };
  const auto pushed = store.proposal_on(pending.branch, std::nullopt);
  return !pushed || laid_out(pushed->changes) != laid_out(pending.changes);
}

class publisher {
 public:
  explicit publisher(proposal_store& store) : store_{store}, reached_{refresh(store)} {
    // Without `gh`, a new branch can still be pushed; an old one's pull request may be closed.
    can_push_ = reached_ ? reached_ : store.hub ? fetch(store) : reached_;
  }

  result<void> send(const queued_proposal& queued, std::vector<proposal>& sent) {
    for (int attempt = 1;; ++attempt) {
      GITMEM_TRY(auto pending, destination_of(queued, store_));
      const auto delivered = deliver(pending);
      if (!delivered && delivered.error().code == errc::conflict && attempt < most_pushes &&
          refresh(store_))
        continue;
      if (delivered && pending.changes.empty()) {
        store_.operations.emplace_back(discard(queued));
        return {};
      }
      const auto problem = delivered ? "" : delivered.error().message;
      store_.keep_queued(pending, problem);
      sent.push_back(show(store_, pending));
      sent.back().problem = problem;
      return {};
    }
  }

  /// Deletes the branches and outbox files of settled proposals. What fails is left for next time.
  void tidy(const std::vector<queued_proposal>& idle) {
    if (!reached_)
      return;
    std::vector<branch_move> deletions;
    for (const auto& [branch, tip] : store_.tips)
      if (is_proposal_branch(branch) && store_.settled.has_closed(tip.commit) &&
          !contains(store_.pulls, branch, &storage::github::pull_request::branch))
        deletions.push_back({branch, tip.commit, ""});
    if (move_branches(store_, deletions))
      for (const auto& gone : deletions)
        store_.tips.erase(gone.branch);
    for (const auto& queued : idle)
      if (!queued.waits() && !store_.tips.contains(queued.branch))
        store_.operations.emplace_back(discard(queued));
  }

 private:
  result<void> deliver(open_proposal& pending) {
    GITMEM_CHECK(can_push_);
    const bool wants_pull = pending.queued && pending.queued->wants_pull;
    if (!reached_ && (!pending.tip.commit.empty() || pending.changes.empty()) && wants_pull)
      return reached_;
    if (pending.changes.empty())
      return withdraw(pending, store_);
    const bool is_news = says_something_new(pending, store_);
    if (is_news)
      GITMEM_CHECK(push(store_, pending));
    else if (pending.queued)
      *pending.queued = {.branch = pending.branch,
                         .wants_pull = wants_pull,
                         .sent = now(),
                         .has_local_branch = pending.queued->has_local_branch,
                         .problem = pending.queued->problem,
                         .as_read = pending.queued->as_read};
    if (!wants_pull && !pending.pull)
      return {};
    GITMEM_CHECK(reached_);
    const bool was_cut_short = (pending.queued && !pending.queued->problem.empty()) ||
                               (pending.pull && pending.pull->labels.empty());
    return is_news || was_cut_short || !pending.pull ? announce(store_, pending) : result<void>{};
  }

  proposal_store& store_;
  result<void> reached_;
  result<void> can_push_;
};

result<void> publish_from(const repo_ref& repo, const publish_request& request,
                          const workspace& where, decision<proposals_report>& outcome) {
  // Two jobs at once would each open the other's pull request.
  GITMEM_TRY(const auto lock, storage::lock_file(repo.root / "local/proposals.lock"));
  GITMEM_TRY(auto store, proposal_store::open(where, repo.kind));
  auto& sent = outcome.report.proposals;
  std::vector<queued_proposal> due;
  std::vector<queued_proposal> idle;
  for (const auto& queued : store.outbox)
    (is_due(queued, request, where.now) ? due : idle).push_back(queued);
  // What another job has sent since this one began may be this one's.
  for (const auto& queued : idle)
    if (queued.sent >= where.now && !kind_of(queued.branch).is_rolling) {
      GITMEM_TRY(const auto pending, store.proposal_on(queued.branch, queued));
      sent.push_back(show(store, pending));
    }
  const bool has_branches = std::ranges::any_of(
      store.tips, [](const auto& tip) { return is_proposal_branch(tip.first); });
  const bool tidies = request.tidies && (has_branches || !idle.empty());
  if (due.empty() && !tidies)
    return {};
  publisher sender{store};
  for (const auto& queued : due)
    GITMEM_CHECK(sender.send(queued, sent));
  sender.tidy(idle);
  store.add_writes_to(outcome.changes, "umx: note what was settled on GitHub");
  return {};
}

}  // namespace

result<decision<proposals_report>> decide(const publish_request& request, const workspace& where) {
  decision<proposals_report> outcome;
  for (const auto& repo : storage::repos_of(where))
    if (storage::is_folder(repo.root / ".git"))
      GITMEM_CHECK(publish_from(repo, request, where, outcome));
  return outcome;
}

}  // namespace gitmem::proposals::review
