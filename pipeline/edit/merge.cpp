#include <algorithm>
#include <map>
#include <set>

#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/repeats.hpp"
#include "pipeline/notes/doubles.hpp"

namespace gitmem::edit {
namespace {

using id_pair = std::pair<std::string, std::string>;

/// `dedupe` joins the repeats. `merge` does the same, and then settles the conflicts.
class merger {
 public:
  merger(std::vector<fact> active, const workspace& where)
      : stored_{std::move(active)}, where_{where} {
    for (const auto& item : stored_)
      current_.emplace(item.id, item);
  }

  void join_repeats() {
    for (const auto& [kept, repeated] : facts::find_repeats(stored_, where_)) {
      facts::join_repeat(current_.at(kept->id), current_.at(repeated->id));
      tell(*kept, *repeated,
           kept->place.repo == repeated->place.repo ? "says the same" : "holds in every project");
    }
    auto doubles = notes::merge_doubles(where_);
    note_changes_ = std::move(doubles.operations);
    append_all(report_.settled, std::move(doubles.settled));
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
        supersede(winner, first_id == keep ? second : first, "a person chose it");
      } else if (!keep.empty()) {
        ++report_.still_open;
      } else if (last_supported(first) <= last_supported(second)) {
        arbitrate(second, first);
      } else {
        arbitrate(first, second);
      }
    }
  }

  bool has_settled_any() const { return !report_.settled.empty(); }

  /// `command` and `verb` are for the commits' messages.
  decision<merge_report> conclude(std::string_view command, std::string_view verb,
                                  bool dry_run) && {
    if (dry_run)
      return {.report = std::move(report_)};
    facts::fact_edits edits;
    for (const auto& item : stored_)
      if (const auto& after = current_.at(item.id); after != item && after.place == item.place)
        edits.revise(item, after);
    auto changes =
        edits.changesets(where_, format("umx: {}, {} {}", command, report_.settled.size(), verb));
    if (!note_changes_.empty())
      changes.push_back(
          {where_.repo(), format("umx: {} notes", command), std::move(note_changes_)});
    return {std::move(changes), std::move(report_)};
  }

 private:
  /// Those that are marked, and those that lint would find.
  std::set<id_pair> conflicts() const {
    std::set<id_pair> pairs;
    for (const auto& item : stored_)
      for (const auto& id : item.conflicts_with)
        if (id != item.id && current_.contains(id))
          pairs.insert(std::minmax(item.id, id));
    for (const auto& [first, second] : facts::find_conflicts(stored_))
      if (first->id != second->id)
        pairs.insert(std::minmax(first->id, second->id));
    return pairs;
  }

  void arbitrate(fact& later, fact& earlier) {
    switch (facts::judge_stored(later, earlier, where_)) {
      case facts::verdict::newcomer_wins:
        supersede(later, earlier, "the later value");
        break;
      case facts::verdict::holder_wins:
        supersede(earlier, later, "better supported");
        break;
      case facts::verdict::open:
        facts::open_conflict(later, earlier);
        ++report_.still_open;
    }
  }

  void supersede(fact& winner, fact& loser, const std::string& reason) {
    facts::supersede(winner, loser);
    tell(winner, loser, reason);
  }

  void tell(const fact& winner, const fact& loser, const std::string& reason) {
    report_.settled.push_back({winner.id, winner.text, loser.id, loser.text, reason});
  }

  std::vector<fact> stored_;
  const workspace& where_;
  std::map<std::string, fact> current_;
  std::vector<operation> note_changes_;
  merge_report report_;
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
    if (!merged.has_settled_any())
      return fail(errc::invalid, "{} is in no open conflict; `gitmem conflicts` lists them",
                  kept.id);
  }
  return std::move(merged).conclude("merge", "settled", request.dry_run);
}

result<decision<merge_report>> decide(const dedupe_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto active, memory.facts({}));
  merger merged{std::move(active), where};
  merged.join_repeats();
  return std::move(merged).conclude("dedupe", "joined", request.dry_run);
}

}  // namespace gitmem::edit
