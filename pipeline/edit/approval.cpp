#include "pipeline/edit/approval.hpp"

#include <algorithm>

#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/restatements.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/principles.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/notes/shelves.hpp"

namespace gitmem::edit {
namespace {

void vouch_for(fact& item, timestamp now) {
  item.strength = std::max(item.strength, strength::supported);
  item.verified = verification::human_confirmed;
  item.status = consolidation::stable;
  item.from.approved_by = "human";
  item.last_verified = now;
}

/// The active facts, as the edits have them, that share its wording or subject or that it names.
result<std::vector<fact>> related_to(const fact& item, const facts::fact_edits& edits,
                                     const storage::memory& memory) {
  using storage::standing;
  std::vector<storage::fact_query> queries{
      {.state = standing::any, .wording = wording_key(item.text)},
      {.state = standing::any, .id = item.supersedes}};
  if (!item.subject.empty())
    queries.push_back({.state = standing::any, .subject = item.subject});
  std::vector<fact> related;
  for (const auto& query : queries) {
    GITMEM_TRY(auto found, memory.facts(query, item.place.repo));
    for (auto& other : edits.revised(std::move(found)))
      if (is_active(other) && facts::overlap(other.applies_to, item.applies_to) &&
          !contains(related, other.id, &fact::id))
        related.push_back(std::move(other));
  }
  return related;
}

}  // namespace

result<std::vector<fact>> waiting_drafts(const storage::memory& memory) {
  GITMEM_TRY(auto drafts, memory.facts({.state = storage::standing::draft}));
  std::erase_if(drafts, facts::is_candidate);
  return drafts;
}

result<std::vector<fact>> listed_drafts(const storage::memory& memory) {
  constexpr std::ptrdiff_t most_candidates = 10;
  GITMEM_TRY(auto drafts, memory.facts({.state = storage::standing::draft}));
  const auto rest = std::ranges::stable_partition(drafts, std::not_fn(facts::is_candidate));
  std::ranges::stable_sort(rest, std::greater{}, [](const fact& item) {
    return std::tuple{!facts::is_dreamed_by_an_earlier_release(item), item.confidence,
                      item.created};
  });
  drafts.erase(rest.begin() + std::min(std::ssize(rest), most_candidates), rest.end());
  return drafts;
}

result<void> approve(const fact& waiting, facts::fact_edits& edits, const storage::memory& memory,
                     const workspace& where) {
  GITMEM_TRY(const auto related, related_to(waiting, edits, memory));
  const auto twin = std::ranges::find_if(
      related, [&](const fact& other) { return facts::say_the_same(other, waiting); });
  if (twin != related.end()) {
    auto joined = *twin;
    vouch_for(joined, where.now);
    if (facts::proposes_principle(waiting) && joined.place.scope == fact_scope::project)
      joined.place.shelf = fact_shelf::principles;
    edits.revise(*twin, std::move(joined));
    edits.remove(waiting, removal_reason::merge);
    return {};
  }
  if (facts::proposes_principle(waiting)) {
    edits.remove(waiting, removal_reason::retract);  // Its fact has gone since.
    return {};
  }
  auto approved = waiting;
  facts::activate(approved);
  vouch_for(approved, where.now);
  for (const auto& rival : related) {
    auto after = rival;
    facts::settle(approved, after, facts::judge_against_approved(rival));
    edits.revise(rival, std::move(after));
  }
  edits.revise(waiting, std::move(approved));
  return {};
}

result<decision<edit_report>> decide(const drafts_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, format("{} a draft", name(request.word))));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto drafts, request.all ? listed_drafts(memory) : std::vector<fact>{});
  auto fact_ids = request.ids;
  auto decided = notes::judge_drafts(request.word, request.all, fact_ids, where);
  for (const auto& id : fact_ids) {
    GITMEM_TRY(drafts.emplace_back(), memory.find(id));
    if (const auto& item = drafts.back(); item.place.shelf != fact_shelf::drafts)
      return fail(errc::invalid, "{} is no draft; `gitmem drafts list` shows them", item.id);
  }
  // Of two values for one subject, the later must have the last word.
  std::ranges::stable_sort(drafts, {}, last_supported);
  facts::fact_edits edits;
  for (const auto& item : drafts) {
    if (edits.find(item.id) != nullptr)
      continue;
    if (request.word == verdict::drop)
      edits.remove(item, removal_reason::forget);
    else
      GITMEM_CHECK(approve(item, edits, memory, where));
  }
  const auto message = format("umx: {} {}", name(request.word), counted(drafts.size(), "draft"));
  auto changes = edits.changesets(where, message);
  if (request.word == verdict::drop) {
    GITMEM_TRY(auto records, bury_restatements(drafts, removal_reason::forget, {}, where));
    changes.insert(changes.begin(), {where.repo(), message, std::move(records)});
  }
  decided.changes.insert(decided.changes.begin(), changes.begin(), changes.end());
  append_all(decided.report.changes, edits.describe());
  return decided;
}

}  // namespace gitmem::edit
