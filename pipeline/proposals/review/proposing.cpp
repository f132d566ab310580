#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/proposals/posting.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/proposals/review/audit.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "pipeline/proposals/review/remote.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::proposals::review {
namespace {

result<std::string> merge_commit_of(const std::string& wanted, const proposal_store& store) {
  if (const auto number = number_in(wanted); number > 0 && store.hub) {
    GITMEM_TRY(const auto pull, store.hub->pull(number));
    if (pull.merge_commit.empty())
      return fail(errc::refused,
                  "pull request #{} was not merged, so there is nothing to take back", number);
    return pull.merge_commit;
  }
  GITMEM_TRY(const auto records, storage::read_records(store.repo.root / verdicts_file));
  strings merged;
  for (const auto& record : records)
    if (record["outcome"].text() == name(proposal_state::merged) &&
        contains(record["branch"].text(), lower(wanted)))
      add_once(merged, record["branch"].text());
  if (contains(merged, wanted))
    merged = {wanted};
  const auto commit =
      merged.size() == 1 ? store.git.find_commit(store.main, "Proposal: " + merged.front()) : "";
  if (commit.empty())
    return fail(errc::not_found, "'{}' names {}; 'git -C {} log --grep ^Proposal:' lists them",
                one_line(wanted), counted(merged.size(), "merged proposal"),
                store.repo.root.string());
  return commit;
}

result<delta> inverse_of(const std::string& commit, const proposal_store& store) {
  const auto parent = store.git.resolve(commit + '^');
  if (parent.empty())
    return fail(errc::not_found, "main no longer has the commit {}", commit);
  GITMEM_TRY(auto paths, store.git.changed_paths(parent, commit));
  // Logs only grow, and a restored fact's record cancels its tombstone.
  std::erase_if(paths, [](const std::string& path) { return path.ends_with(".jsonl"); });
  auto undone = difference(paths, store.at(commit), store.at(parent), store.where().now);
  delta inverse{.files = std::move(undone.files)};
  for (const auto& edit : undone.facts.all())
    take_edit(inverse.facts, {edit.before, edit.after, removal_reason::undo, !edit.before});
  inverse = rebased(inverse, store.at(store.main));
  for (const auto& edit : inverse.facts.all())
    if (const auto& item = subject_of(edit);
        !edit.after && !is_active(item) && inverse.facts.find(item.superseded_by) == nullptr)
      return fail(errc::refused, "{} has been replaced by {} since; take that back first", item.id,
                  item.superseded_by);
  return inverse;
}

facts::fact_edits corrections(const rederivation& found) {
  facts::fact_edits edits;
  for (const auto& item : found.not_stored)
    edits.add(item);
  for (auto [stored, derived] : found.divergent) {
    if (is_confirmed(stored) || is_local(stored.place))
      continue;
    auto replaced = stored;
    if (stored.id == derived.id) {
      derived.place = stored.place;
      edits.revise(stored, derived);
      continue;
    }
    facts::supersede(derived, replaced);
    edits.revise(stored, std::move(replaced));
    edits.add(derived);
  }
  for (const auto& item : found.not_derived)
    if (!is_local(item.place))
      edits.remove(item, removal_reason::retract);
  return edits;
}

}  // namespace

result<decision<proposed_report>> decide(const rollback_request& request, const workspace& where) {
  GITMEM_TRY(auto stores, proposal_store::open_all(where, request.repo));
  if (stores.empty())
    return fail(errc::not_found, "this project has no memory, so there is nothing to take back");
  auto& store = stores.front();
  GITMEM_CHECK(refresh(store));
  GITMEM_TRY(const auto commit, merge_commit_of(request.proposal, store));
  GITMEM_TRY(const auto inverse, inverse_of(commit, store));
  decision<proposed_report> outcome{.report = {.changes = inverse.facts.describe()}};
  const auto named =
      number_in(request.proposal) > 0 && store.hub ? request.proposal : commit.substr(0, 8);
  GITMEM_TRY(outcome.report.branch, post(inverse, {branch_for(kinds::rollback, named)},
                                         request.repo, where, store.operations));
  store.add_writes_to(outcome.changes, "umx: note what was settled on GitHub");
  return outcome;
}

result<decision<proposed_report>> decide(const governed_forget_request& request,
                                         const workspace& where) {
  GITMEM_TRY(auto forgotten, edit::decide(forget_request{request.id, request.topic}, where));
  decision<proposed_report> outcome{std::move(forgotten.changes),
                                    {.changes = std::move(forgotten.report.changes)}};
  const auto branch =
      branch_for(kinds::forget, request.topic.empty() ? outcome.report.changes.front().id
                                                      : "topic-" + request.topic);
  for (auto& set : outcome.changes) {
    GITMEM_TRY(outcome.report.branch, propose(set, {branch}, where));
  }
  return outcome;
}

result<decision<proposed_report>> decide(const correction_request& request,
                                         const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto found, rederive(request.sessions, memory, where));
  GITMEM_TRY(auto stores, proposal_store::open_all(where, repo_kind::project));
  decision<proposed_report> outcome;
  if (stores.empty())
    return outcome;
  auto& store = stores.front();
  // What a dream has proposed is not missing.
  strings left_out;
  GITMEM_TRY(const auto dreamed, store.open_proposals(kinds::dream.prefix));
  const delta all{corrections(found)};
  for (const auto& edit : all.facts.all()) {
    const auto& item = subject_of(edit);
    const auto has_it = [&](const auto& pending) {
      return pending.changes.facts.find(item.id) != nullptr;
    };
    if (is_local(item.place) || item.place.repo != repo_kind::project ||
        std::ranges::any_of(dreamed, has_it))
      left_out.push_back(item.id);
  }
  const auto changes = store.settled.without_rejected(without(all, left_out));
  outcome.report.changes = changes.facts.describe();
  GITMEM_TRY(outcome.report.branch, post(changes, {fresh_branch(kinds::correction, where.now)},
                                         repo_kind::project, where, store.operations));
  store.add_writes_to(outcome.changes, "umx: propose corrections");
  return outcome;
}

}  // namespace gitmem::proposals::review
