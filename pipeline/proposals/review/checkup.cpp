#include "pipeline/proposals/review/checkup.hpp"

#include <algorithm>

#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/hosting.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "pipeline/proposals/review/remote.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::proposals::review {
namespace {

constexpr double days_a_revert_matters = 7;

strings faults_of(const open_proposal& pending, const storage::github::pull_request& pull) {
  strings faults;
  const auto states = std::ranges::count_if(
      pull.labels, [](const std::string& each) { return each.starts_with("state: "); });
  if (states != 1 && state_by(pull.labels) != proposal_state::approved)
    faults.push_back(format("has {} state labels", states));
  for (const auto& wanted : labels_for(pending.changes, kind_of(pending.branch)))
    if (!contains(pull.labels, wanted))
      faults.push_back(format("lacks '{}'", wanted));
  if (lacks_delta_block(pull.body))
    faults.emplace_back("has no fact-delta block");
  return faults;
}

void check_repository(const proposal_store& store, const storage::github::hub& hub,
                      checkup& found) {
  const auto present = hub.label_names();
  label_drift missing;
  for (const auto& wanted : all_labels())
    if (present && !contains(*present, wanted.name))
      missing.faults.push_back(format("lacks '{}'", wanted.name));
  if (!present)
    found.errors.push_back(present.error().message);
  if (!missing.faults.empty())
    found.drift.push_back(std::move(missing));
  for (const auto& [path, content] : workflows())
    if (store.git.read(store.main, path).empty())
      found.flags.push_back(format("{} is missing; 'gitmem setup-remote' adds it", path));
}

void read_audit_log(const proposal_store& store, checkup& found) {
  const auto& now = store.where().now;
  auto records = storage::parse_records(store.at(store.main).read(audit_file));
  append_all(records,
             storage::read_records(store.repo.root / audit_file).value_or(std::vector<json>{}));
  const auto time_of = [](const json& record) { return record["ts"].time().value_or(timestamp{}); };
  std::ranges::stable_sort(records, {}, time_of);
  for (const auto& record : records)
    if (record["event"].text() == "review_completed" && record["tier"].text() == "l2")
      found.last_l2_review = record;
    else if (record["event"].text() == "governance_auto_revert" &&
             days_between(time_of(record), now) < days_a_revert_matters)
      add_once(found.flags, format("the main guard reverted {}, which had no approved pull request",
                                   one_line(record["head_sha"].text())));
}

void raise_flags(checkup& found) {
  for (const auto& each : found.open)
    if (!each.problem.empty())
      found.flags.push_back(format("{} is not sent: {}", each.branch, each.problem));
    else if (each.state == proposal_state::approved)
      found.flags.push_back(format(
          "#{0} is approved, but no L2 workflow has merged it; 'gitmem review approve {0}' does",
          each.number));
    else if (contains(each.labels, label::human_review))
      found.flags.push_back(
          format("#{0} waits for a person; see 'gitmem review show {0}'", each.number));
  if (!found.stale_branches.empty())
    found.flags.push_back(format("stale branches: {}", join(found.stale_branches, ", ")));
  for (const auto& [number, faults] : found.drift)
    found.flags.push_back(number > 0
                              ? format("#{} {}", number, join(faults, ", "))
                              : format("the repository lacks {}; 'gitmem setup-remote' adds them",
                                       counted(faults.size(), "label")));
}

}  // namespace

result<checkup> check_up(const workspace& where) {
  checkup found{.repo = where.repo().root,
                .mode = std::string{name(mode_of(where, repo_kind::project))},
                .governed = has_governed_mode(where, repo_kind::project)};
  GITMEM_TRY(auto stores, proposal_store::open_all(where, repo_kind::project));
  if (stores.empty())
    return found;
  auto& store = stores.front();
  const auto reached = found.governed ? refresh(store) : result<void>{};
  if (!reached)
    found.errors.push_back(reached.error().message);
  const bool knows_pulls = found.governed && reached && store.hub;
  if (knows_pulls && store.hub)
    check_repository(store, *store.hub, found);

  GITMEM_TRY(const auto all_open, store.open_proposals());
  std::set<std::string> alive;
  for (const auto& pending : all_open) {
    found.open.push_back(show(store, pending));
    if (pending.pull || !knows_pulls)
      alive.insert(pending.branch);
    if (pending.pull && is_proposal_branch(pending.branch))
      if (auto faults = faults_of(pending, *pending.pull); !faults.empty())
        found.drift.push_back({pending.number(), std::move(faults)});
  }
  for (const auto& [branch, tip] : store.tips)
    if (is_proposal_branch(branch) && !alive.contains(branch))
      found.stale_branches.push_back(branch);
  if (mode_of(where, repo_kind::project) == config::dream_mode::remote &&
      is_governed(where, repo_kind::project) && !leaves_dreams_to_actions(where))
    found.flags.emplace_back(
        "this machine dreams in place of the L1 workflow, which has not run lately or does not get "
        "its sessions; see to GITMEM_IMAGE or GITMEM_RUNNER, sync.sessions and sync.automatic, or "
        "set dream.mode to hybrid");
  read_audit_log(store, found);
  raise_flags(found);
  return found;
}

}  // namespace gitmem::proposals::review
