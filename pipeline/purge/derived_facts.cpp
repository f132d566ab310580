#include "pipeline/purge/derived_facts.hpp"

#include <algorithm>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/sameness.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/git/history.hpp"
#include "storage/index/memory.hpp"
#include "storage/index/reader.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::purge {
namespace {

/// A fact that an agent saved names no session, but the call that saved it is among the events.
bool was_saved_in(const fact& item, const session& source) {
  return item.from.extracted_by == "remember" && item.from.tool != "human" &&
         item.created >= source.meta.started &&
         std::ranges::any_of(source.events, [&](const event& call) {
           return call.role == event_role::tool_use &&
                  (contains(call.content, item.text) || contains(call.command, item.text));
         });
}

/// The fact as another of its sessions gives it, if one says it in the same words.
result<std::optional<fact>> as_told_elsewhere(const fact& item, const std::string& session_id,
                                              const workspace& where) {
  dream::gather::gathered dream{.where = where};
  for (const auto& seen : item.support) {
    const auto file = seen.session == session_id
                          ? std::nullopt
                          : storage::find_session(where.repo(), seen.session);
    if (!file)
      continue;
    GITMEM_TRY(dream.rules, facts::read_conventions(where.repo()));
    GITMEM_TRY(const auto other, storage::read_session(where.repo(), *file));
    GITMEM_TRY(const auto found, dream::extract::extract(other, dream));
    for (const auto& candidate : found.suggestions)
      if (facts::have_the_same_wording(candidate.proposed, item)) {
        auto retold = item;
        retold.from.session = seen.session;
        retold.from.tool = seen.tool;
        retold.cues = candidate.proposed.cues;
        return retold;
      }
  }
  return std::nullopt;
}

/// Facts that were pruned, forgotten or reworded since are still in the history.
result<void> add_past_versions(traces& gone, const std::set<std::string>& staying,
                               const workspace& where) {
  const auto is_fact_file = [](std::string_view path) {
    return storage::place_of(repo_kind::project, path).has_value();
  };
  const auto look_at = [&](std::string_view path, std::string_view content) {
    for (const auto line : lines_of(without_bom(content)))
      if (storage::is_fact_line(line) && (contains(line, gone.session) || contains(line, "\\u")))
        if (const auto item = storage::decode_fact(line, {});
            item && came_from(*item, gone.session) && !staying.contains(item->id)) {
          gone.ids.insert(item->id);
          gone.texts.insert(item->text);
          gone.topics.insert(fs::path{path}.stem());
        }
  };
  for (const auto& repo : storage::repos_of(where))
    GITMEM_CHECK(storage::visit_history(repo, storage::commits::all, is_fact_file, look_at));
  return {};
}

/// A line that a person reworded in the file is a new fact, which still came from the old one.
void add_rewordings(const std::vector<fact>& facts, traces& gone) {
  for (bool has_grown = true; std::exchange(has_grown, false);)
    for (const auto& item : facts)
      if (item.from.session == "manual-edit" && gone.ids.contains(item.supersedes))
        has_grown = gone.ids.insert(item.id).second || has_grown;
}

/// A rule of several projects is copied to the user's memory in the words of one of them.
void add_copies(const std::vector<fact>& facts, traces& gone) {
  auto texts = gone.texts;
  for (const auto& item : facts)
    if (gone.ids.contains(item.id))
      texts.insert(item.text);
  for (const auto& item : facts)
    if (item.from.extracted_by == "promotion" && texts.contains(item.text))
      gone.ids.insert(item.id);
}

void edit_facts(const std::vector<fact>& facts, derived_facts& found) {
  facts::removed_facts successors;
  for (const auto& id : found.gone.ids)
    successors[id];
  for (const auto& item : facts)
    if (found.gone.ids.contains(item.id)) {
      successors[item.id] = item.superseded_by;
      found.gone.texts.insert(item.text);
      found.gone.topics.insert(item.place.topic);
      found.edits.remove(item, removal_reason::purge);
      for (const auto& seen : item.support)
        add_once(found.to_dream_again, seen.session);
    }
  for (const auto& item : found.edits.revised(facts)) {
    found.gone.texts.erase(item.text);
    found.gone.topics.erase(item.place.topic);
    auto cleaned = without_traces(item, found.gone);
    facts::skip_removed_successors(cleaned, successors);
    if (cleaned != item)
      found.edits.revise(item, std::move(cleaned));
  }
}

}  // namespace

result<derived_facts> facts_derived_from(const session& source, const std::string& source_id,
                                         const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto facts,
             memory.facts({.state = storage::standing::any, .with_secrets = true}));
  derived_facts found{{source.meta.id, source_id}};
  auto& gone = found.gone;
  std::set<std::string> staying;
  for (const auto& item : facts) {
    if (!came_from(item, gone.session) && !was_saved_in(item, source)) {
      staying.insert(item.id);
      continue;
    }
    GITMEM_TRY(auto retold, as_told_elsewhere(item, gone.session, where));
    if (retold) {
      staying.insert(item.id);
      found.edits.revise(item, std::move(*retold));
    } else {
      gone.ids.insert(item.id);
    }
  }
  GITMEM_CHECK(add_past_versions(gone, staying, where));
  add_copies(facts, gone);
  add_rewordings(facts, gone);
  edit_facts(facts, found);
  return found;
}

}  // namespace gitmem::purge
