#include "pipeline/facts/links.hpp"

#include <algorithm>

#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "storage/index/reader.hpp"

namespace gitmem::facts {

void open_conflict(fact& one, fact& other) {
  add_once(one.conflicts_with, other.id);
  add_once(other.conflicts_with, one.id);
  // So that machines which meet the same conflicts in another order write the same line.
  std::ranges::sort(one.conflicts_with);
  std::ranges::sort(other.conflicts_with);
}

bool are_marked_in_conflict(const fact& one, const fact& other) {
  return contains(one.conflicts_with, other.id) || contains(other.conflicts_with, one.id);
}

void let_both_hold(fact& one, fact& other) {
  for (auto [item, id] : {std::pair{&one, other.id}, std::pair{&other, one.id}}) {
    std::erase(item->conflicts_with, id);
    add_once(item->tags, std::string{holds_beside_tag} + id);
  }
}

void supersede(fact& winner, fact& loser) {
  loser.superseded_by = winner.id;
  if (winner.supersedes.empty())
    winner.supersedes = loser.id;
  std::erase(winner.conflicts_with, loser.id);
  std::erase(loser.conflicts_with, winner.id);
}

void give_way(fact& loser, const fact& winner) {
  loser.superseded_by = winner.id;
}

void settle(fact& newcomer, fact& holder, verdict outcome) {
  if (outcome == verdict::open)
    open_conflict(newcomer, holder);
  else if (outcome == verdict::newcomer_wins)
    supersede(newcomer, holder);
  else if (is_active(holder))
    give_way(newcomer, holder);
}

void wait_to_replace(fact& waiting, const std::string& id) {
  waiting.supersedes = id;
}

void activate(fact& waiting) {
  waiting.place.shelf = fact_shelf::facts;
  waiting.supersedes.clear();
  tag::drop_reason(waiting.tags);
}

result<void> open_conflicts_of(fact& saved, std::size_t most, const storage::memory& memory,
                               fact_edits& edits) {
  if (saved.subject.empty())
    return {};
  GITMEM_TRY(auto on_subject, memory.facts({.subject = saved.subject,
                                            .order = storage::fact_order::newest_first,
                                            .limit = most},
                                           saved.place.repo));
  for (const auto& rival : edits.revised(std::move(on_subject)))
    if (rival.id != saved.id && reach_of(rival.place) == reach_of(saved.place) &&
        are_in_conflict(rival, saved)) {
      auto disputed = rival;
      open_conflict(disputed, saved);
      edits.revise(rival, std::move(disputed));
    }
  return {};
}

result<void> replace_wording(const fact& stored, fact reworded, fact former,
                             const storage::memory& memory, fact_edits& edits) {
  GITMEM_TRY(auto old_rivals, open_rivals(memory, stored));
  for (const auto& rival : edits.revised(std::move(old_rivals))) {
    auto settled = rival;
    std::erase(settled.conflicts_with, stored.id);
    edits.revise(rival, std::move(settled));
  }
  std::erase_if(reworded.tags,
                [](const auto& label) { return label.starts_with(holds_beside_tag); });
  reworded.conflicts_with.clear();
  former.conflicts_with.clear();
  GITMEM_CHECK(open_conflicts_of(reworded, storage::index_reader::unlimited, memory, edits));

  GITMEM_TRY(const auto earlier, fact_with_id(memory, stored.supersedes));
  if (earlier && earlier->superseded_by == stored.id) {
    auto relinked = *earlier;
    give_way(relinked, former);
    edits.revise(*earlier, std::move(relinked));
  }
  former.superseded_by = stored.id;
  reworded.supersedes = former.id;
  edits.revise(stored, std::move(reworded));
  edits.add(std::move(former));
  return {};
}

std::string successor_that_stays(std::string id, const removed_facts& removed) {
  // Edited files can hold a cycle.
  for (auto steps = removed.size(); steps > 0 && removed.contains(id); --steps)
    id = removed.at(id);
  return removed.contains(id) ? "" : id;
}

void skip_removed_successors(fact& item, const removed_facts& removed) {
  item.superseded_by = successor_that_stays(item.superseded_by, removed);
}

void drop_mentions(fact& item, const std::set<std::string, std::less<>>& ids) {
  const auto goes = [&](const std::string& id) { return ids.contains(id); };
  std::erase_if(item.conflicts_with, goes);
  std::erase_if(item.corroborating_facts, goes);
  if (goes(item.supersedes))
    item.supersedes.clear();
}

void revert_links_to(const std::string& id, fact& item, const fact& before) {
  if (item.superseded_by == id)
    item.superseded_by = before.superseded_by;
  if (item.supersedes == id)
    item.supersedes = before.supersedes;
  if (!contains(before.conflicts_with, id))
    std::erase(item.conflicts_with, id);
}

}  // namespace gitmem::facts
