#include <algorithm>
#include <map>
#include <set>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/restatements.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/relations.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

using facts::logged_edit;

/// Empty if none is named and there is none.
result<std::string> choose_dream(std::string_view part, const repo_ref& repo) {
  auto ids = facts::logged_dream_ids(repo);
  const auto wanted = lower(trim(part));
  if (wanted.empty())
    return ids.empty() ? "" : ids.back();
  std::erase_if(ids, [&](const std::string& id) { return !contains(lower(id), wanted); });
  if (ids.empty())
    return fail(errc::not_found,
                "no dream '{}' can be taken back; `gitmem history` lists those that can",
                one_line(part));
  if (ids.size() > 1)
    return fail(errc::invalid, "'{}' is part of several dreams' ids; give more of it",
                one_line(part));
  return ids.front();
}

/// Takes back a dream's edits, and leaves alone what has been decided since.
class reversal {
 public:
  reversal(const storage::memory& memory, storage::graveyard graveyard)
      : memory_{memory}, graveyard_{std::move(graveyard)} {}

  result<void> take_back(const std::vector<logged_edit>& logged) {
    std::vector<std::pair<fact, fact>> revised;  // As it is, and as it was.
    for (const auto& edit : logged) {
      GITMEM_TRY(const auto current, facts::fact_with_id(memory_, edit.id));
      if (current && edit.before)
        revised.emplace_back(*current, *edit.before);
      else if (current)
        withdraw(*current);
      if (current && facts::outcome_of(current) == edit.outcome)
        untouched_.insert(edit.id);
    }
    for (const auto& [current, before] : revised)
      GITMEM_CHECK(put_back(current, before));
    for (const auto& edit : logged)
      if (edit.before && edit.outcome == facts::outcome_of({}))
        GITMEM_CHECK(bring_back(*edit.before));
    return {};
  }

  facts::fact_edits edits;
  std::vector<fact> removed;
  std::vector<fact_change> kept;

 private:
  void keep(const fact& item, std::string reason) {
    kept.push_back({change_kind::updated, item.id, item.text, std::move(reason)});
  }

  void withdraw(const fact& added) {
    if (added.verified == verification::human_confirmed) {
      keep(added, "a person has vouched for it since");
      return;
    }
    edits.remove(added, removal_reason::undo);
    removed.push_back(added);
    withdrawn_.emplace(added.id, added.superseded_by);
  }

  /// The fact that replaces this one even once the dream's own are gone.
  result<std::optional<fact>> lasting_successor(const fact& item) const {
    auto id = item.superseded_by;
    for (auto steps = withdrawn_.size(); steps > 0 && withdrawn_.contains(id); --steps)
      id = withdrawn_.at(id);
    if (untouched_.contains(id))
      return std::nullopt;
    return facts::fact_with_id(memory_, id);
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
        edits.revise(*successor, std::move(relinked));
      }
    }
    if (restored.superseded_by != current.superseded_by || restored.superseded_by.empty())
      edits.revise(current, std::move(restored));
    return {};
  }

  result<void> bring_back(const fact& gone) {
    GITMEM_TRY(auto twins,
               memory_.facts({.state = storage::standing::any, .wording = wording_key(gone.text)}));
    twins = edits.revised(std::move(twins));
    const auto repeats = [&](const fact& twin) {
      return twin.id == gone.id || (twin.superseded_by.empty() && twin.place == gone.place);
    };
    if (!graveyard_.matches(gone.text) && std::ranges::none_of(twins, repeats))
      edits.restore(gone);
    return {};
  }

  const storage::memory& memory_;
  storage::graveyard graveyard_;
  std::map<std::string, std::string> withdrawn_;  ///< Each with its successor.
  std::set<std::string> untouched_;               ///< Still as the dream left them.
};

}  // namespace

result<decision<undo_report>> decide(const undo_request& request, const workspace& where) {
  if (!request.dry_run)
    GITMEM_CHECK(facts::require_person(where, "take a dream back"));
  GITMEM_TRY(const auto id, choose_dream(request.dream, where.repo()));
  if (id.empty())
    return decision<undo_report>{};
  GITMEM_TRY(const auto dream, facts::read_logged_dream(where.repo(), id));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto graveyard, storage::graveyard::read(where.repo(), where.now));
  reversal undone{memory, std::move(graveyard)};
  GITMEM_CHECK(undone.take_back(dream.edits));

  decision<undo_report> outcome{.report = {id, undone.edits.describe(), undone.kept}};
  if (request.dry_run)
    return outcome;
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    GITMEM_TRY(auto writes, dream::finish::edits_with_summaries(undone.edits, kind, memory, where));
    if (kind == repo_kind::project) {
      GITMEM_TRY(auto records,
                 bury_restatements(undone.removed, removal_reason::undo, dream.sessions, where));
      append_all(writes, std::move(records));
      append_all(writes, facts::log_undo(dream));
    }
    if (!writes.empty())
      outcome.changes.push_back({where.repo(kind), "umx: undo dream " + id, std::move(writes)});
  }
  return outcome;
}

}  // namespace gitmem::edit
