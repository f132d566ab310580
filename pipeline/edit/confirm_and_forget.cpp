#include <set>

#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/lookup.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/index/memory.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

result<std::vector<fact>> named_facts(const forget_request& request, const storage::memory& memory,
                                      const workspace& where) {
  if (request.id.empty() == request.topic.empty())
    return fail(errc::usage, "name either a fact or a topic");
  if (!request.id.empty())
    return facts::find_readable(request.id, memory, where).map([](fact item) {
      return std::vector{std::move(item)};
    });
  // A topic of the project goes before one of the same name that all projects share.
  for (const auto repo : {repo_kind::project, repo_kind::user})
    for (const auto& topic : {request.topic, topic_name(request.topic)}) {
      GITMEM_TRY(auto facts, memory.facts({.state = storage::standing::any, .topic = topic}, repo));
      if (where.asked_by == origin::agent)
        std::erase_if(facts,
                      [](const fact& item) { return item.place.shelf == fact_shelf::quarantine; });
      if (!facts.empty())
        return facts;
    }
  return fail(errc::not_found, "no fact has the topic '{}'; 'gitmem view --list' shows them",
              request.topic);
}

/// A line that a person typed would be learned again in its redacted words.
tombstone tombstone_for(const fact& item, const redact::redactor& redacted,
                        const workspace& where) {
  return {.fact_id = item.id,
          .reason = "forgot fact " + item.id,
          .author = where.asked_by == origin::person ? "human" : "agent",
          .created = where.now,
          .wording = storage::wording_digest(item.hand_edited ? redacted(item.text) : item.text)};
}

/// An id that no fact has may be a note's.
result<decision<edit_report>> forget_note(const notes::filed_note& filed, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "remove a note"));
  return decision<edit_report>{
      {{filed.repo, "umx: forget " + filed.item.id, {notes::discard(filed)}}},
      {{{change_kind::dropped, filed.item.id, filed.item.title, "forget"}}}};
}

}  // namespace

result<decision<edit_report>> decide(const confirm_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "confirm a fact"));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, facts::find_or_tell_fate(request.id, memory, where));
  if (!stored.superseded_by.empty())
    return fail(errc::refused,
                "{} has been replaced by {}; confirm that, or remember the old text anew",
                stored.id, stored.superseded_by);
  if (!is_active(stored))
    return fail(errc::refused, "{} is waiting for review; see 'gitmem {} list'", stored.id,
                name(stored.place.shelf));
  auto confirmed = stored;
  confirm(confirmed, where.now);
  facts::fact_edits edits;
  edits.revise(stored, std::move(confirmed));
  return decision<edit_report>{edits.changesets(where, "umx: confirm " + stored.id),
                               {edits.describe()}};
}

result<decision<edit_report>> decide(const forget_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  const auto named = named_facts(request, memory, where);
  if (!named && named.error().code == errc::not_found && !request.id.empty())
    if (const auto filed = notes::find_note(request.id, where))
      return forget_note(*filed, where);
  GITMEM_TRY(const auto facts, result<std::vector<fact>>{named});
  facts::fact_edits edits;
  for (const auto& item : facts) {
    GITMEM_CHECK(guard_confirmed(item, where, "forget"));
    edits.remove(item, removal_reason::forget);
  }
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  const auto what = facts.size() == 1 ? facts.front().id : counted(facts.size(), "fact");
  auto changes = edits.changesets(where, "umx: forget " + what);
  for (auto& set : changes)
    for (const auto& item : facts)
      if (item.place.repo == set.repo.kind)
        set.operations.emplace_back(
            add_tombstone{tombstone_for(item, redacted, where), is_local(item.place)});
  for (auto& set : changes) {
    GITMEM_CHECK(facts::strike_from_summaries(facts, set));
    GITMEM_CHECK(facts::keep_for_restoring(facts, where, set));
  }
  return decision<edit_report>{std::move(changes), {edits.describe()}};
}

}  // namespace gitmem::edit
