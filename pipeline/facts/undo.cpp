#include "pipeline/facts/undo.hpp"

#include <algorithm>
#include <set>

#include "pipeline/facts/links.hpp"
#include "pipeline/facts/relations.hpp"

namespace gitmem::facts {
namespace {

class reversal {
 public:
  reversal(const storage::memory& memory, storage::graveyard graveyard)
      : memory_{memory}, graveyard_{std::move(graveyard)} {}

  result<void> take_back(const std::vector<logged_edit>& logged) {
    std::vector<std::pair<fact, fact>> revised;  // As it is, and as it was.
    for (const auto& edit : logged) {
      GITMEM_TRY(const auto current, fact_with_id(memory_, edit.id));
      if (current && edit.before)
        revised.emplace_back(*current, *edit.before);
      else if (current)
        withdraw(*current);
      if (current && outcome_of(current) == edit.outcome)
        untouched_.insert(edit.id);
    }
    for (const auto& [current, before] : revised)
      GITMEM_CHECK(put_back(current, before));
    for (const auto& edit : logged)
      if (edit.before && edit.outcome == outcome_of({}))
        GITMEM_CHECK(bring_back(*edit.before));
    return {};
  }

  undone_dream undone;

 private:
  void keep(const fact& item, std::string reason) {
    undone.kept.push_back({change_kind::updated, item.id, item.text, std::move(reason)});
  }

  void withdraw(const fact& added) {
    if (added.verified == verification::human_confirmed) {
      keep(added, "a person has vouched for it since");
      return;
    }
    undone.edits.remove(added, removal_reason::undo);
    undone.removed.push_back(added);
    withdrawn_.emplace(added.id, added.superseded_by);
  }

  /// The fact that replaces this one even once the dream's own are gone.
  result<std::optional<fact>> lasting_successor(const fact& item) const {
    const auto id = successor_that_stays(item.superseded_by, withdrawn_);
    if (untouched_.contains(id))
      return std::nullopt;
    return fact_with_id(memory_, id);
  }

  result<void> put_back(const fact& current, const fact& before) {
    const bool is_untouched = untouched_.contains(current.id);
    if (!is_untouched && !withdrawn_.contains(current.superseded_by)) {
      keep(current, "it has changed since");
      return {};
    }
    auto restored = is_untouched ? before : current;
    restored.superseded_by = before.superseded_by;
    GITMEM_TRY(const auto successor, lasting_successor(current));
    if (successor && before.superseded_by.empty()) {
      restored.superseded_by = successor->id;
      if (withdrawn_.contains(successor->supersedes)) {
        auto relinked = *successor;
        relinked.supersedes = current.id;
        undone.edits.revise(*successor, std::move(relinked));
      }
    }
    if (restored.superseded_by != current.superseded_by || restored.superseded_by.empty())
      undone.edits.revise(current, std::move(restored));
    return {};
  }

  result<void> bring_back(const fact& gone) {
    GITMEM_TRY(auto twins,
               memory_.facts({.state = storage::standing::any, .wording = wording_key(gone.text)}));
    twins = undone.edits.revised(std::move(twins));
    const auto repeats = [&](const fact& twin) {
      return twin.id == gone.id ||
             (twin.superseded_by.empty() && twin.place.first_part() == gone.place.first_part());
    };
    if (!graveyard_.matches(gone.text) && std::ranges::none_of(twins, repeats))
      undone.edits.restore(gone);
    return {};
  }

  const storage::memory& memory_;
  storage::graveyard graveyard_;
  removed_facts withdrawn_;
  std::set<std::string> untouched_;  ///< Still as the dream left them.
};

}  // namespace

result<undone_dream> undo(const logged_dream& dream, const storage::memory& memory,
                          storage::graveyard graveyard) {
  reversal work{memory, std::move(graveyard)};
  GITMEM_CHECK(work.take_back(dream.edits));
  return std::move(work.undone);
}

}  // namespace gitmem::facts
