#include <algorithm>
#include <map>
#include <set>

#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/contradictions.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/trust.hpp"

namespace gitmem::edit {
namespace {

using id_pair = std::pair<std::string, std::string>;

struct ruling {
  fact winner;
  fact loser;
  std::string reason;
};

/// As a dream would have judged, had it seen them meet. Nothing if only a person can say.
std::optional<ruling> arbitrate(const fact& first, const fact& second, const workspace& where) {
  const bool in_order = last_supported(first) <= last_supported(second);
  const auto& earlier = in_order ? first : second;
  const auto& later = in_order ? second : first;
  const auto outcome = facts::judge(later, earlier, where);
  // That two statements were two people's shows only until the conflict is written down.
  const bool was_left_open = contains(earlier.conflicts_with, later.id) &&
                             earlier.source == source_type::user_prompt &&
                             later.source == source_type::user_prompt && !is_confirmed(later);
  if (outcome == facts::verdict::open || was_left_open ||
      (outcome == facts::verdict::holder_wins && is_confirmed(later)))
    return std::nullopt;
  return outcome == facts::verdict::newcomer_wins ? ruling{later, earlier, "the later value"}
                                                  : ruling{earlier, later, "better supported"};
}

class merger {
 public:
  merger(std::vector<fact> active, const workspace& where)
      : stored_{std::move(active)}, where_{where} {
    for (const auto& item : stored_)
      current_.emplace(item.id, item);
  }

  void join_repeats() {
    std::map<std::string, std::string> survivors;
    for (const auto& item : stored_) {
      const auto [survivor, is_first] = survivors.emplace(dream::lint::repeat_key(item), item.id);
      if (is_first || survivor->second == item.id)
        continue;
      const auto& other = current_.at(survivor->second);
      const bool wins = facts::trust(item, where_.settings) > facts::trust(other, where_.settings);
      survivor->second = (wins ? item : other).id;
      settle({wins ? item : other, wins ? other : item, "says the same"});
    }
  }

  /// With `keep`, only that fact's conflicts, and in its favour.
  void settle_conflicts(const std::string& keep) {
    for (const auto& [first_id, second_id] : conflicts()) {
      auto& first = current_.at(first_id);
      auto& second = current_.at(second_id);
      if (!is_active(first) || !is_active(second))
        continue;
      if (first_id == keep || second_id == keep) {
        auto& winner = current_.at(keep);
        confirm(winner, where_.now);
        settle({winner, first_id == keep ? second : first, "a person chose it"});
      } else if (!keep.empty()) {
        ++report.still_open;
      } else if (auto outcome = arbitrate(first, second, where_)) {
        settle(*outcome);
      } else {
        add_once(first.conflicts_with, second_id);
        add_once(second.conflicts_with, first_id);
        ++report.still_open;
      }
    }
  }

  facts::fact_edits edits() const {
    facts::fact_edits changed;
    for (const auto& item : stored_)
      if (const auto& after = current_.at(item.id); after != item && after.place == item.place)
        changed.revise(item, after);
    return changed;
  }

  merge_report report;

 private:
  /// Those that are marked, and those that lint would find.
  std::set<id_pair> conflicts() const {
    std::set<id_pair> pairs;
    for (const auto& item : stored_)
      for (const auto& id : item.conflicts_with)
        if (id != item.id && current_.contains(id))
          pairs.insert(std::minmax(item.id, id));
    for (const auto& [first, second] : facts::find_contradictions(stored_))
      if (first->id != second->id)
        pairs.insert(std::minmax(first->id, second->id));
    return pairs;
  }

  void settle(const ruling& outcome) {
    const auto& [winner, loser, reason] = outcome;
    supersede(current_.at(winner.id), current_.at(loser.id));
    report.settled.push_back({winner.id, winner.text, loser.id, loser.text, reason});
  }

  std::vector<fact> stored_;
  const workspace& where_;
  std::map<std::string, fact> current_;
};

}  // namespace

result<decision<merge_report>> decide(const merge_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto active, memory.facts({}));
  merger merged{std::move(active), where};
  if (request.keep.empty()) {
    merged.join_repeats();
    merged.settle_conflicts("");
  } else {
    GITMEM_CHECK(facts::require_person(where, "choose between conflicting facts"));
    GITMEM_TRY(const auto kept, memory.find(request.keep));
    merged.settle_conflicts(kept.id);
    if (merged.report.settled.empty())
      return fail(errc::invalid, "{} is in no open conflict; `gitmem conflicts` lists them",
                  kept.id);
  }
  decision<merge_report> outcome{.report = merged.report};
  if (!request.dry_run)
    outcome.changes = merged.edits().changesets(
        where, format("umx: merge, {} settled", merged.report.settled.size()));
  return outcome;
}

}  // namespace gitmem::edit
