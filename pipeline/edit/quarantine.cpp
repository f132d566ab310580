#include "pipeline/edit/quarantine.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "messages/requests/sync.hpp"
#include "pipeline/capture/session_update.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/notes.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/staging.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/sessions/session_codec.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

constexpr auto folder = "local/quarantine";
constexpr auto decisions_log = "local/quarantine-decisions.jsonl";

std::string description_path(std::string_view id) {
  return capture::quarantine_path(id, ".meta.json");
}

held_item describe_session(const repo_ref& repo, const std::string& id) {
  const auto about = storage::read_json(repo.root / description_path(id));
  return {id, about["reason"].text(), about["quarantined_at"].time().value_or(timestamp{}),
          held_session{about["tool"].text()}};
}

/// Values that are JSON text go through redaction as text, or go if that breaks them.
void redact_foreign(foreign_keys& keys, const redact::redactor& redact) {
  for (auto& [key, value] : keys)
    value = redact(value);
  std::erase_if(keys, [](const auto& entry) { return !json::parse(entry.second); });
}

/// A session leaves the quarantine redacted, whatever a person says.
result<append_events> redacted_session(const held_item& item, const workspace& where) {
  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  const auto repo = where.repo();
  append_events released{{.project = where.project.slug, .started = item.time}};
  storage::staged_writer lines{repo};
  const auto take_event = [&](std::size_t /*number*/, event said) {
    for (auto* text : {&said.content, &said.command})
      *text = redact(*text);
    for (auto& path : said.paths)
      path = redact(path);
    redact_foreign(said.foreign, redact);
    return lines.write(storage::encode_event(said));
  };
  GITMEM_CHECK(storage::visit_session(
      repo, {item.id, capture::quarantine_path(item.id)},
      {[&](session_meta meta) { released.meta = std::move(meta); }, take_event}));
  released.meta.id = item.id;
  redact_foreign(released.meta.foreign, redact);
  if (storage::find_session(repo, item.id))
    return fail(errc::refused,
                "session {} has been stored since; `gitmem quarantine drop` this copy", item.id);
  released.decided_on_size = 0;
  GITMEM_TRY(released.lines, std::move(lines).finish());
  return released;
}

result<std::vector<operation>> settle_session(const held_item& item, verdict word,
                                              const workspace& where) {
  std::vector<operation> writes{remove_file{capture::quarantine_path(item.id)},
                                remove_file{description_path(item.id)}};
  if (word == verdict::accept) {
    GITMEM_TRY(writes.emplace_back(), redacted_session(item, where));
  }
  return writes;
}

std::vector<operation> settle_note(const note& held, verdict word) {
  std::vector<operation> writes{remove_note{held}};
  if (word == verdict::accept) {
    auto released = held;
    released.shelf = note_shelf::local;  // One person's word does not go for the whole team.
    tag::drop_reason(released.tags);
    writes.emplace_back(put_note{std::move(released)});
  }
  return writes;
}

repo_ref repo_holding(const held_item& item, const workspace& where) {
  const auto* held = std::get_if<note>(&item.content);
  const auto users = where.repo(repo_kind::user);
  return held != nullptr && storage::stamp_of(users.root / storage::path_of(*held)) ? users
                                                                                    : where.repo();
}

/// A fact from a remote has been in its file all along, kept out of use by a local record.
changeset unbury_arrival(const fact& copy, const workspace& where) {
  return {where.repo(copy.place.repo),
          "umx: release from quarantine",
          {append_line{
              config::layout::local_removals,
              storage::encode_removal(copy.supersedes, std::nullopt, {where.now, where.machine})}}};
}

append_line decision_record(const held_item& item, verdict word, timestamp now) {
  return {decisions_log, json::object({{"action", word == verdict::accept ? "release" : "drop"},
                                       {"id", item.id},
                                       {"kind", item.kind()},
                                       {"reason", item.reason},
                                       {"ts", iso_time(now)}})
                             .dump()};
}

}  // namespace

std::string_view held_item::kind() const {
  return names("fact", "note", "session").at(content.index());
}

std::string held_item::title() const {
  return one_line(std::visit(
      overloaded{[](const fact& item) { return item.text; },
                 [](const note& item) { return format("{} ({})", item.title, item.source); },
                 [](const held_session& item) { return format("a transcript of {}", item.tool); }},
      content));
}

result<std::vector<held_item>> list_quarantine(const storage::memory& memory,
                                               const workspace& where) {
  std::vector<held_item> items;
  GITMEM_TRY(const auto facts, memory.facts({.state = storage::standing::quarantined}));
  for (const auto& item : facts)
    items.push_back({item.id, tag::reason_among(item.tags), item.created, item});
  GITMEM_TRY(const auto notes, memory.notes());
  for (const auto& item : notes)
    if (item.shelf == note_shelf::quarantine)
      items.push_back({item.id, tag::reason_among(item.tags), item.updated, item});
  if (where.has_project())
    for (const auto& file : storage::list_files(where.repo().root / folder, ".jsonl"))
      items.push_back(describe_session(where.repo(), fs::path{file}.stem()));
  std::ranges::stable_sort(items, {}, &held_item::time);
  return items;
}

result<held_item> find_held(std::string_view id, const std::vector<held_item>& items) {
  const auto wanted = lower(trim(id));
  std::vector<const held_item*> found;
  for (const auto& item : items) {
    if (lower(item.id) == wanted)
      return item;
    if (!wanted.empty() && contains(lower(item.id), wanted))
      found.push_back(&item);
  }
  if (found.empty())
    return fail(errc::not_found,
                "nothing in quarantine has the id '{}'; `gitmem quarantine list` shows the ids",
                one_line(id));
  if (found.size() > 1)
    return fail(errc::invalid, "'{}' is part of several ids; give more of it", one_line(id));
  return *found.front();
}

result<std::string> open_held(const held_item& item, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "read what is in quarantine"));
  if (const auto* held = std::get_if<fact>(&item.content))
    return held->text;
  if (const auto* held = std::get_if<note>(&item.content))
    return held->body;
  GITMEM_TRY(const auto held,
             storage::read_session(where.repo(), {item.id, capture::quarantine_path(item.id)}));
  std::string text;
  for (const auto& said : held.events)
    text +=
        format("[{}] {}\n", name(said.role), said.command.empty() ? said.content : said.command);
  return text;
}

result<decision<edit_report>> decide(const quarantine_request& request, const workspace& where) {
  const bool releases = request.word == verdict::accept;
  GITMEM_CHECK(
      facts::require_person(where, releases ? "release from quarantine" : "drop from quarantine"));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto held, list_quarantine(memory, where));

  facts::fact_edits edits;
  edit_report report;
  const std::string message = "umx: release from quarantine";
  std::vector<changeset> changes;
  changeset decisions{where.repo(), message};
  strings seen;
  for (const auto& id : request.ids) {
    GITMEM_TRY(const auto item, find_held(id, held));
    if (contains(seen, item.id))
      continue;
    seen.push_back(item.id);
    decisions.operations.emplace_back(decision_record(item, request.word, where.now));
    if (const auto* waiting = std::get_if<fact>(&item.content)) {
      if (releases)
        GITMEM_CHECK(approve(*waiting, edits, memory, where));
      else
        edits.remove(*waiting, removal_reason::forget);
      if (releases && contains(waiting->tags, arrived_tag))
        changes.push_back(unbury_arrival(*waiting, where));
      continue;
    }
    const auto* document = std::get_if<note>(&item.content);
    GITMEM_TRY(auto writes, document != nullptr ? settle_note(*document, request.word)
                                                : settle_session(item, request.word, where));
    changes.push_back({repo_holding(item, where), message, std::move(writes)});
    report.changes.push_back({releases ? change_kind::added : change_kind::dropped, item.id,
                              item.title(), std::string{item.kind()}});
  }
  append_all(report.changes, edits.describe());
  append_all(changes, edits.changesets(where, message));
  changes.push_back(std::move(decisions));
  return decision<edit_report>{std::move(changes), std::move(report)};
}

}  // namespace gitmem::edit
