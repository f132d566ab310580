#include "pipeline/facts/edits.hpp"

#include <algorithm>

namespace gitmem::facts {
namespace {

bool came_to_nothing(const fact_edit& edit) {
  return edit.before == edit.after && !(edit.before && edit.before->hand_edited);
}

fact_change change_to(const fact& item, change_kind kind, std::string detail = "") {
  return {kind, item.id, item.text, std::move(detail), is_local(item.place)};
}

fact_change describe_arrival(const fact& item, const fact_edits& edits) {
  if (item.place.shelf == fact_shelf::drafts)
    return change_to(item, change_kind::drafted, tag::reason_among(item.tags));
  if (item.place.shelf == fact_shelf::quarantine)
    return change_to(item, change_kind::quarantined, tag::reason_among(item.tags));
  const auto* older = edits.find(item.supersedes);
  if (older == nullptr || !older->after)
    return change_to(item, change_kind::added);
  auto change = change_to(item, change_kind::replaced, older->after->text);
  change.local = change.local || is_local(older->after->place);
  return change;
}

}  // namespace

fact_edit& fact_edits::entry(const fact& stored, bool exists) {
  const auto [position, is_new] = positions_.try_emplace(stored.id, edits_.size());
  if (is_new)
    edits_.push_back({.before = exists ? std::optional{stored} : std::nullopt});
  return edits_[position->second];
}

void fact_edits::add(fact item) {
  auto& edit = entry(item, false);
  edit.after = std::move(item);
}

void fact_edits::restore(fact item) {
  entry(item, false).restores = true;
  add(std::move(item));
}

void fact_edits::revise(const fact& stored, fact after) {
  entry(stored, true).after = std::move(after);
}

void fact_edits::remove(const fact& stored, removal_reason reason) {
  auto& edit = entry(stored, true);
  edit.reason = reason;
  edit.after.reset();
}

const fact_edit* fact_edits::find(std::string_view id) const {
  const auto position = positions_.find(id);
  return position == positions_.end() ? nullptr : &edits_[position->second];
}

std::vector<fact> fact_edits::revised(std::vector<fact> stored) const {
  std::erase_if(stored, [&](const fact& item) {
    const auto* edit = find(item.id);
    return edit != nullptr && !edit->after;
  });
  for (auto& item : stored)
    if (const auto* edit = find(item.id); edit != nullptr && edit->after)
      item = *edit->after;
  return stored;
}

std::vector<fact> fact_edits::applied_to(std::vector<fact> stored) const {
  auto facts = revised(std::move(stored));
  for (const auto& edit : edits_)
    if (!edit.before && edit.after)
      facts.push_back(*edit.after);
  return facts;
}

std::vector<fact_edit> fact_edits::all() const {
  std::vector<fact_edit> effective;
  std::ranges::remove_copy_if(edits_, std::back_inserter(effective), came_to_nothing);
  return effective;
}

bool fact_edits::empty() const {
  return std::ranges::all_of(edits_, came_to_nothing);
}

std::vector<operation> fact_edits::operations(repo_kind repo) const {
  std::vector<operation> changes;
  std::vector<operation> additions;  // Last, so that a wording is free by the time it is added.
  for (const auto& edit : edits_) {
    if (came_to_nothing(edit))
      continue;
    const auto* before = edit.before && edit.before->place.repo == repo ? &*edit.before : nullptr;
    const auto* after = edit.after && edit.after->place.repo == repo ? &*edit.after : nullptr;
    if (before != nullptr && after != nullptr)
      changes.emplace_back(revise_fact{*before, *after});
    else if (before != nullptr)
      changes.emplace_back(
          remove_fact{*before, edit.after ? removal_reason::retract : edit.reason});
    else if (after != nullptr)
      additions.emplace_back(add_fact{*after, edit.restores});
  }
  append_all(changes, std::move(additions));
  return changes;
}

std::vector<changeset> fact_edits::changesets(const workspace& where,
                                              const std::string& message) const {
  std::vector<changeset> sets;
  for (const auto repo : {repo_kind::user, repo_kind::project})
    if (auto changes = operations(repo); !changes.empty())
      sets.push_back({where.repo(repo), message, std::move(changes)});
  return sets;
}

std::vector<fact_change> fact_edits::describe() const {
  std::vector<fact_change> changes;
  for (const auto& edit : edits_) {
    const auto& [before, after, reason, restores] = edit;
    if (came_to_nothing(edit))
      continue;
    if (!after) {
      if (before)
        changes.push_back(change_to(*before, change_kind::dropped, std::string{name(reason)}));
    } else if (!after->superseded_by.empty()) {
      // Its successor tells of it, if that is among the edits.
      if (before && find(after->superseded_by) == nullptr)
        changes.push_back(change_to(*after, change_kind::dropped, "superseded"));
    } else if (!before || (!is_active(*before) && is_active(*after))) {
      changes.push_back(describe_arrival(*after, *this));
    } else {
      const bool stronger = after->strength > before->strength;
      changes.push_back(
          change_to(*after, stronger ? change_kind::strengthened : change_kind::updated));
    }
  }
  return changes;
}

}  // namespace gitmem::facts
