#include "pipeline/proposals/proposal_store.hpp"

#include <algorithm>

#include "pipeline/proposals/kinds.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/state/purged.hpp"

namespace gitmem::proposals {

using storage::github::pull_request;

result<proposal_store> proposal_store::open(const workspace& where, repo_kind kind) {
  const auto place = where.repo(kind);
  GITMEM_TRY(auto git, storage::branches::open(place, where));
  proposal_store opened{where, place, std::move(git)};
  if (auto hosted = storage::github::repository_at(opened.git.remote_url(), where.env))
    opened.hub.emplace(where.env, std::move(*hosted));
  GITMEM_TRY(opened.outbox, read_outbox(place));
  GITMEM_TRY(const auto lines, storage::read_file_or_empty(place.root / verdicts_file));
  opened.settled.read(lines);
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(where.repo()));
  opened.purged_ = purged.ids();
  GITMEM_CHECK(opened.read_tips());
  GITMEM_CHECK(opened.reopen_unshared_branches());
  return opened;
}

/// What was proposed before the repo had a remote goes back into its outbox file, to be sent there.
result<void> proposal_store::reopen_unshared_branches() {
  if (git.remote_url().empty())
    return {};
  for (auto& queued : outbox) {
    if (!std::exchange(queued.has_local_branch, false))
      continue;
    const auto head = git.resolve("refs/heads/" + queued.branch);
    const auto fork = head.empty() ? "" : git.fork_point(git.resolve("HEAD"), head);
    if (fork.empty())
      continue;
    GITMEM_TRY(const auto paths, git.changed_paths(fork, head));
    auto proposed = difference(paths, at(fork), at(head), where().now);
    fold(proposed, queued.unsent);
    queued.unsent = std::move(proposed);
    queued.sent.reset();
  }
  return {};
}

result<std::vector<proposal_store>> proposal_store::open_all(const workspace& where,
                                                             std::optional<repo_kind> only) {
  std::vector<proposal_store> stores;
  for (const auto& each : storage::repos_of(where))
    if (each.kind == only.value_or(each.kind) && storage::is_folder(each.root / ".git")) {
      GITMEM_TRY(auto opened, open(where, each.kind));
      stores.push_back(std::move(opened));
    }
  return stores;
}

result<void> proposal_store::read_tips() {
  GITMEM_TRY(tips, git.tips());
  main = tips[std::string{storage::main_branch}].commit;
  if (!main.empty())
    settled.read(git.read(main, verdicts_file));
  return {};
}

snapshot proposal_store::at(const std::string& commit) const {
  // Until the remote has a main, this machine's stands in for it.
  const auto state = commit.empty() ? "HEAD" : commit;
  return {repo.kind,
          [source = git, state](const std::string& path) { return source.read(state, path); },
          [source = git, state](const std::string& id) {
            return source.mentions(state, R"("id":)" + json{id}.dump());
          }};
}

result<delta> proposal_store::delta_at(const std::string& head) const {
  const auto fork = head.empty() || main.empty() ? "" : git.fork_point(main, head);
  if (fork.empty())
    return delta{};
  GITMEM_TRY(const auto paths, git.changed_paths(fork, head));
  return difference(paths, at(fork), at(head), where().now);
}

result<open_proposal> proposal_store::proposal_on(const std::string& branch,
                                                  std::optional<queued_proposal> queued) const {
  open_proposal pending{.branch = branch, .queued = std::move(queued)};
  if (const auto tip = tips.find(branch); tip != tips.end())
    pending.tip = tip->second;
  if (const auto pull = std::ranges::find(pulls, branch, &pull_request::branch);
      pull != pulls.end())
    pending.pull = *pull;
  if (pending.pull || !settled.has_closed(pending.tip.commit)) {
    GITMEM_TRY(pending.changes, delta_at(pending.tip.commit));
  }
  if (pending.queued)
    fold(pending.changes, pending.queued->unsent);
  pending.changes =
      rebased(without(pending.changes, taught_by(purged_, pending.changes)), at(main));
  if (kind_of(branch).is_rolling)
    pending.changes = settled.without_rejected(pending.changes);
  return pending;
}

std::string proposal_store::open_branch(std::string_view prefix) const {
  for (const auto& [branch, tip] : tips)
    if (branch.starts_with(prefix) && !settled.has_closed(tip.commit))
      return branch;
  return "";
}

result<std::vector<open_proposal>> proposal_store::open_proposals(std::string_view prefix) const {
  std::map<std::string, std::optional<queued_proposal>> branches;
  for (const auto& [branch, tip] : tips)
    if (is_proposal_branch(branch))
      branches[branch];
  for (const auto& pull : pulls)
    branches[pull.branch];
  for (const auto& queued : outbox)
    branches[queued.branch] = queued;
  std::vector<open_proposal> all_open;
  for (auto& [branch, queued] : branches) {
    if (!branch.starts_with(prefix))
      continue;
    GITMEM_TRY(auto pending, proposal_on(branch, std::move(queued)));
    if (pending.pull || !pending.changes.empty())
      all_open.push_back(std::move(pending));
  }
  return all_open;
}

void proposal_store::move_own_branch(const branch_move& wanted) {
  if (const auto earlier = std::ranges::find(moves_, wanted.branch, &branch_move::branch);
      earlier != moves_.end())
    earlier->to = wanted.to;
  else
    moves_.push_back(wanted);
}

void proposal_store::rule(const ruling& made) {
  operations.emplace_back(settled.add(made, where().now));
}

void proposal_store::keep_queued(const open_proposal& pending, const std::string& problem) {
  if (!pending.queued)
    return;
  auto queued = *pending.queued;
  queued.branch = pending.branch;
  queued.problem = problem;
  if (pending.pull) {
    queued.number = pending.pull->number;
    queued.url = pending.pull->url;
  }
  operations.emplace_back(enqueue(queued));
}

void proposal_store::add_writes_to(std::vector<changeset>& changes, const std::string& message) {
  if (!moves_.empty())
    changes.push_back({repo, message, {moves_.begin(), moves_.end()}});
  moves_.clear();
  if (!operations.empty())
    changes.push_back({repo, message, std::exchange(operations, {})});
}

}  // namespace gitmem::proposals
