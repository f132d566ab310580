#include <unordered_set>

#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/links.hpp"
#include "storage/git/git.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::lint {
namespace {

constexpr double days_to_reverify = 90;

void check_references(const survey& memory, findings& found) {
  std::unordered_set<std::string_view> ids;
  for (const auto* facts : {&memory.active, &memory.others})
    for (const auto& item : *facts)
      ids.insert(item.id);
  const auto check = [&](const fact& item, std::string_view relation, const std::string& id) {
    if (!id.empty() && !ids.contains(id) && !memory.graveyard.holds({.id = id}) &&
        !memory.graveyard.removal_of(id) && item.place.repo == repo_kind::project)
      found.push_back(
          about(item, lint_kind::orphan_id, format("{} {}, which does not exist", relation, id)));
  };
  for (const auto* facts : {&memory.active, &memory.others})
    for (const auto& item : *facts) {
      check(item, "supersedes", item.supersedes);
      check(item, "is superseded by", item.superseded_by);
      for (const auto& id : item.conflicts_with)
        check(item, "conflicts with", id);
    }
}

void check_scope(const fact& item, const fs::path& checkout, findings& found) {
  const auto scope = item.place.scope;
  if (!is_path_scope(scope) || !storage::is_folder(checkout))
    return;
  const auto path = decode_scope_path(item.place.topic);
  if (!storage::stamp_of(checkout / path) && !storage::is_folder(checkout / path))
    found.push_back(about(item, lint_kind::orphaned_scope,
                          format("belongs to the {} {}, which is gone", name(scope), path)));
}

bool has_one_source(const fact& item) {
  return item.corroborating_tools.empty() && item.corroborating_facts.empty() &&
         item.verified == verification::self_reported && item.from.sessions.size() <= 1;
}

void check_support(const fact& item, const survey& memory, findings& found) {
  using facts::anchor_state;
  const auto code = item.anchor ? check_code(*item.anchor, memory.where.project.checkout)
                                : anchor_state::unchecked;
  if (is_stale(code))
    found.push_back(about(item, lint_kind::stale_reference,
                          format("was read from {}, which {}", item.anchor->path,
                                 code == anchor_state::gone ? "is gone" : "has changed")));

  const auto age = days_between(last_supported(item), memory.where.now);
  const auto since = [&] { return iso_date(last_supported(item)); };
  const bool is_trusted = item.strength >= strength::supported;
  if (is_trusted && age > days_to_reverify && code == anchor_state::unchecked && !item.task)
    found.push_back(
        about(item, lint_kind::reverify,
              format("has strength {} and was last checked on {}", item.strength, since())));
  if (age > days_to_entrench && has_one_source(item) && !is_backed(item) &&
      (is_trusted || memory.usage.of(item.id).sessions >= sessions_that_entrench))
    found.push_back(about(item, lint_kind::entrenchment,
                          format("is {} but rests on one source, from {}",
                                 is_trusted ? "trusted" : "often used", since())));
}

}  // namespace

bool is_backed(const fact& item) {
  return item.source == source_type::ground_truth_code || item.anchor || is_confirmed(item) ||
         item.verified == verification::human_confirmed;
}

facts::anchor_state check_code(const code_anchor& anchor, const fs::path& checkout) {
  return facts::check_anchor(anchor, checkout, storage::blob_hash);
}

void check_relations(const survey& memory, findings& found) {
  for (const auto& [first, second] : facts::find_conflicts(memory.active))
    if (!facts::are_marked_in_conflict(*first, *second)) {
      found.push_back(about(*first, lint_kind::contradiction, "contradicts " + second->id));
      found.back().local = is_local(first->place) || is_local(second->place);
    }
  check_references(memory, found);
}

void check_grounding(const survey& memory, findings& found) {
  for (const auto& item : memory.active) {
    check_scope(item, memory.where.project.checkout, found);
    check_support(item, memory, found);
  }
}

}  // namespace gitmem::dream::lint
