#include <algorithm>

#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/lookup.hpp"
#include "pipeline/edit/rewording.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/principles.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

/// A tool's or a machine's fact stays one in either repo; any other becomes the repo's own.
result<fact_place> place_in(repo_kind repo, const fact& item, const workspace& where) {
  auto place = item.place;
  place.repo = repo;
  if (place.scope == fact_scope::tool || place.scope == fact_scope::machine)
    return place;
  if (is_path_scope(place.scope)) {
    GITMEM_TRY(const auto rules, facts::read_conventions(where.repo(repo)));
    place.topic = facts::choose_topic(rules, item.text, item.kind);
  }
  place.scope = repo == repo_kind::user ? fact_scope::user : fact_scope::project;
  return place;
}

result<void> check_principle(const fact& item, bool force, const workspace& where) {
  if (item.place.scope != fact_scope::project && item.place.scope != fact_scope::user)
    return fail(errc::invalid, "{} has the scope {}; promote it to the project first", item.id,
                name(item.place.scope));
  if (force)
    return facts::require_person(where, "make a principle of a fact that has not proved itself");
  GITMEM_TRY(const auto usage, storage::usage::read(where.repo(item.place.repo)));
  const auto lacks = facts::lacks_for_principle(item, usage.of(item.id), where.now);
  if (!lacks.empty() && item.place.shelf != fact_shelf::principles)
    return fail(errc::refused, "to be a principle, {} needs {}; a person can insist with --force",
                item.id, join(lacks, " and "));
  return {};
}

/// Puts the fact in another place. Where the same words stand already, the two become one.
result<decision<edit_report>> relocate(const fact& stored, const fact_place& place,
                                       const single_edit& what, const storage::memory& memory,
                                       const workspace& where) {
  auto moved = stored;
  moved.place = place;
  if (is_local(stored.place) || stored.hand_edited) {
    GITMEM_TRY(const auto redacted, redact::redactor::of(where));
    moved.text = redacted(moved.text);
    if (!is_local(place) && redacted.finds_in_pattern(moved.guard))
      return fail(errc::refused, "the guard of {} holds a secret, and would be committed",
                  stored.id);
  }
  GITMEM_TRY(const auto buried, storage::graveyard::read(where.repo(place.repo), where.now));
  if (buried.matches(moved.text))
    return fail(errc::refused, "a fact of these words was forgotten in the {}'s memory",
                name(place.repo));

  facts::fact_edits edits;
  GITMEM_TRY(const auto alike, memory.facts({.wording = wording_key(moved.text)}, place.repo));
  for (const auto& twin : alike) {
    if (twin.id == stored.id || facts::circumstances_of(twin) != facts::circumstances_of(moved))
      continue;
    // The other is replaced, not removed, so that both ids still lead somewhere.
    GITMEM_CHECK(is_confirmed(moved) ? result<void>{} : guard_confirmed(twin, where, "replace"));
    auto replaced = twin;
    facts::give_way(replaced, moved);
    moved.strength = std::max(moved.strength, twin.strength);
    moved.verified = std::max(moved.verified, twin.verified);
    if (moved.guard.empty())
      moved.guard = twin.guard;
    edits.revise(twin, std::move(replaced));
  }
  edits.revise(stored, moved);
  if (place.repo != stored.place.repo)
    edits.restore(std::move(moved));
  GITMEM_TRY(auto decided, conclude_edit(what, edits, where));
  // It arrives before it leaves, so that a crash in between leaves two and not none.
  std::ranges::stable_partition(
      decided.changes, [&](const changeset& changes) { return changes.repo.kind == place.repo; });
  if (decided.changes.size() > 1)
    GITMEM_CHECK(facts::strike_from_summaries({stored}, decided.changes.back()));
  return decided;
}

}  // namespace

result<decision<edit_report>> decide(const promote_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, find_active(request.id, memory, where));
  if (stored.place.scope == fact_scope::project_secret)
    return fail(errc::refused, "{} is secret, and a secret is never committed", stored.id);
  if (is_local(stored.place))
    GITMEM_CHECK(facts::require_person(where, "share a private fact"));
  auto place = stored.place;
  if (request.to == promotion::principle) {
    GITMEM_CHECK(check_principle(stored, request.force, where));
    place.shelf = fact_shelf::principles;
  } else {
    const auto repo = request.to == promotion::user ? repo_kind::user : repo_kind::project;
    if (repo != stored.place.repo)
      GITMEM_CHECK(guard_confirmed(stored, where, "move"));
    GITMEM_TRY(place, place_in(repo, stored, where));
  }
  return relocate(stored, place, {stored.id, "promote", std::string{name(request.to)}}, memory,
                  where);
}

result<decision<edit_report>> decide(const demote_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, find_active(request.id, memory, where));
  GITMEM_CHECK(guard_confirmed(stored, where, "demote"));
  if (stored.place.shelf == fact_shelf::principles) {
    if (stored.verified == verification::human_confirmed)
      GITMEM_CHECK(facts::require_person(where, "demote a principle that a person accepted"));
    auto place = stored.place;
    place.shelf = fact_shelf::facts;
    return relocate(stored, place, {stored.id, "demote", "fact"}, memory, where);
  }
  if (stored.place.repo == repo_kind::user) {
    GITMEM_TRY(const auto place, place_in(repo_kind::project, stored, where));
    return relocate(stored, place, {stored.id, "demote", "project"}, memory, where);
  }
  if (stored.strength <= strength::incidental)
    return fail(errc::refused, "{} is as weak as a fact can be; 'gitmem forget' removes it",
                stored.id);
  auto weakened = stored;
  weakened.strength = std::min(stored.strength, strength::confirmed) - 1;
  weakened.verified = verification::self_reported;
  weakened.hand_edited = false;
  facts::fact_edits edits;
  edits.revise(stored, weakened);
  return conclude_edit({stored.id, "demote", format("strength {}", weakened.strength)}, edits,
                       where);
}

}  // namespace gitmem::edit
