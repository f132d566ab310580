#include "pipeline/proposals/dreams.hpp"

#include <algorithm>

#include "pipeline/proposals/posting.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::proposals {
namespace {

bool is_bookkeeping(const facts::fact_edit& edit, const facts::fact_edits& all) {
  if (!edit.after || is_local(edit.after->place))
    return false;
  // A claim that lost to a stored fact as it arrived would show the reviewer nothing.
  if (!edit.before)
    return !is_active(*edit.after) && all.find(edit.after->superseded_by) == nullptr;
  return only_settles(edit);
}

result<void> propose_lint_report(changeset& changes, const workspace& where) {
  auto& steps = changes.operations;
  const auto report = std::ranges::find_if(steps, [](const operation& step) {
    const auto* putting = std::get_if<put_file>(&step);
    return putting != nullptr && putting->path == config::layout::lint_report;
  });
  if (report == steps.end())
    return {};
  file_edit edit{work_tree_of(changes.repo).read(config::layout::lint_report),
                 std::get<std::string>(std::get<put_file>(*report).content)};
  if (!contains(edit.after, "\n- "))
    return {};  // That nothing was found needs no review.
  steps.erase(report);
  const delta found{.files = {{config::layout::lint_report, std::move(edit)}}};
  GITMEM_CHECK(
      post(found, {fresh_branch(kinds::lint, where.now)}, changes.repo.kind, where, steps));
  return {};
}

}  // namespace

result<std::vector<facts::fact_edit>> edits_under_review(const workspace& where) {
  std::vector<facts::fact_edit> edits;
  for (const auto kind : all_of<repo_kind>()) {
    if (!is_governed(where, kind))
      continue;
    GITMEM_TRY(const auto memory, storage::memory::open(where));
    GITMEM_TRY(const auto store, proposal_store::open(where, kind));
    GITMEM_TRY(const auto all_open, store.open_proposals(kinds::dream.prefix));
    for (const auto& pending : all_open)
      for (auto& edit : pending.changes.facts.all()) {
        GITMEM_TRY(const auto stored,
                   memory.facts({.state = storage::standing::any, .id = subject_of(edit).id}));
        if (stored.empty() == !edit.before)
          edits.push_back(std::move(edit));
      }
  }
  return edits;
}

result<facts::fact_edits> news_among(const facts::fact_edits& edits,
                                     const std::vector<facts::fact_edit>& under_review,
                                     const workspace& where) {
  std::map<repo_kind, rulings> settled;
  for (const auto kind : all_of<repo_kind>())
    if (is_governed(where, kind)) {
      GITMEM_TRY(const auto store, proposal_store::open(where, kind));
      settled[kind] = store.settled;
    }
  if (settled.empty())
    return edits;

  delta news;
  std::set<std::string> proposed;
  for (const auto& earlier : under_review) {
    const auto& id = subject_of(earlier).id;
    const auto* now = edits.find(id);
    if (proposed.insert(id).second && now != nullptr && earlier.after)
      take_edit(news.facts, {earlier.after, now->after, now->reason});
  }
  strings left_out;
  for (const auto& edit : edits.all()) {
    const auto& item = subject_of(edit);
    if (proposed.contains(item.id))
      continue;
    take_edit(news.facts, edit);
    if (const auto past = settled.find(item.place.repo);
        past != settled.end() && (is_bookkeeping(edit, edits) || past->second.has_rejected(edit)))
      left_out.push_back(item.id);
  }
  return without(news, left_out).facts;
}

result<void> divert_dream(std::vector<changeset>& changes, const dream_request& request,
                          const workspace& where) {
  for (auto& set : changes) {
    if (!is_governed(where, set.repo.kind))
      continue;
    GITMEM_CHECK(propose(
        set, {.branch = fresh_branch(kinds::dream, where.now), .keeps_summaries = true}, where));
    if (request.force_lint)
      GITMEM_CHECK(propose_lint_report(set, where));
  }
  return {};
}

}  // namespace gitmem::proposals
