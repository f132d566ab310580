#include <algorithm>

#include "config/json.hpp"
#include "messages/base/id.hpp"
#include "pipeline/capture/credential_files.hpp"
#include "pipeline/capture/decide.hpp"
#include "pipeline/capture/document.hpp"
#include "pipeline/capture/event_redaction.hpp"
#include "pipeline/capture/own_output.hpp"
#include "pipeline/capture/routing.hpp"
#include "pipeline/capture/session_update.hpp"
#include "pipeline/capture/waiting_turns.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/sessions/session_codec.hpp"
#include "storage/state/purged.hpp"

namespace gitmem::capture {
namespace {

event_role role_named(std::string_view given, event_role unnamed) {
  const auto word = lower(trim(given));
  if (word.empty())
    return unnamed;
  if (word == "human")
    return event_role::user;
  if (word == "tool")
    return event_role::tool_result;
  return from_name<event_role>(word).value_or(event_role::assistant);
}

result<event> read_event(node record, event_role unnamed) {
  const auto fields = record["event"].is_object() ? record["event"] : record;
  const auto text = fields["content"].is_text() ? fields["content"] : fields["message"];
  if (!text.is_text())
    return fail(errc::invalid, "has no text under \"content\" or \"message\"");
  GITMEM_TRY(auto item, storage::decode_event(fields.dump()));
  item.content = text.text();
  item.role = role_named((fields["role"] ? fields : record)["role"].text(), unnamed);
  for (const auto& holder : {record, fields})
    item.time = holder.first_of({"ts", "timestamp"}).time().value_or(item.time);
  if (!fields["content"].is_text())
    std::erase_if(item.foreign, [](const auto& member) { return member.first == "message"; });
  return item;
}

/// A chat is often exported as one array of messages, which then count as lines.
std::string as_json_lines(std::string_view input) {
  const auto messages = trim(input).starts_with('[') ? json::parse(input).value_or(json{}).items()
                                                     : std::vector<json>{};
  if (messages.empty())
    return std::string{input};
  std::string lines;
  for (const auto& message : messages)
    lines += message.dump() + '\n';
  return lines;
}

result<session> read_json_lines(const collect_request& request) {
  const auto input = as_json_lines(without_bom(request.input));
  session given;
  document parser;
  std::size_t number = 0;
  for (const auto line : lines_of(input)) {
    ++number;
    if (trim(line).empty())
      continue;
    const auto record = parser.parse(line);
    if (given.events.empty() && record["_meta"].is_object()) {
      GITMEM_TRY(given.meta, storage::decode_meta(record.dump()));
      continue;
    }
    auto item = record.is_object() ? read_event(record, request.role)
                                   : fail(errc::invalid, "is no JSON object");
    if (!item)
      return fail(errc::invalid, "line {} {}; correct it, or use --format text", number,
                  item.error().message);
    given.events.push_back(std::move(*item));
  }
  return given;
}

/// Sets `format` to the one that the input turned out to have.
result<session> read_input(const collect_request& request, collect_format& format) {
  if (format != collect_format::text) {
    auto given = read_json_lines(request);
    if (given || format == collect_format::jsonl) {
      format = collect_format::jsonl;
      return given;
    }
  }
  format = collect_format::text;
  if (request.input.find('\0') != std::string::npos)
    return fail(errc::invalid, "the input is not UTF-8 text; convert it first");
  session given;
  if (const auto text = trim(without_bom(request.input)); !text.empty())
    given.events.push_back({.role = request.role, .content = storage::with_line_feeds(text)});
  return given;
}

result<void> add_meta(session_meta& meta, const std::string& key, const std::string& value) {
  if (key == "started") {
    const auto time = parse_time(value);
    if (!time)
      return fail(errc::invalid, "'{}' is no time; write it as 2026-06-10T09:00:00Z", value);
    meta.started = *time;
  } else if (key == "source" || key == "machine" || key == "cwd") {
    (key == "source" ? meta.source : key == "machine" ? meta.machine : meta.cwd) = value;
  } else {
    std::erase_if(meta.foreign, [&](const auto& member) { return member.first == key; });
    meta.foreign.emplace_back(key, json{value}.dump());
  }
  return {};
}

/// Fills in what the input left open.
result<void> complete(session& given, const collect_request& request, collect_format kind,
                      const workspace& where) {
  auto& meta = given.meta;
  for (const auto& [key, value] : request.meta)
    GITMEM_CHECK(add_meta(meta, key, value));
  if (meta.started == timestamp{})
    meta.started = given.events.front().time == timestamp{} ? where.now : given.events.front().time;
  if (!request.session_id.empty())
    meta.id = request.session_id;
  if (meta.id.empty())
    meta.id = format("{}-{}", iso_date(meta.started), new_id(where.now));
  if (meta.source.empty() && !request.append)
    meta.source = kind == collect_format::jsonl ? "manual-collect-jsonl" : "manual-collect";
  if (meta.machine.empty())
    meta.machine = where.machine;
  if (meta.cwd.empty())
    meta.cwd = where.cwd;
  meta.project = where.project.slug;
  meta.tool = one_line(request.tool);
  auto time = meta.started;
  for (auto& item : given.events)
    time = item.time = item.time == timestamp{} ? time : item.time;
  return storage::check_session_id(meta.id);
}

/// An agent's plugin sends each turn as it ends, and that may have touched a closed project.
void keep_own_events(session& given, const workspace& where) {
  const transcript source{.cwd = where.cwd, .modified = where.now, .filed_in = where.cwd};
  session_sites sites{source, where};
  route taken;
  router turns{taken, sites, {where.cwd, where.now}, where.env["HOME"]};
  std::vector<event> kept;
  for (auto& item : given.events)
    if (turns.keeps(item))
      kept.push_back(std::move(item));
  given.events = std::move(kept);
}

/// A new file would hide a session that lies in an archive or elsewhere, so it takes that along.
result<void> carry_over(const session_file& stored, const repo_ref& repo, append_events& write) {
  GITMEM_TRY(auto earlier, storage::read_session(repo, stored));
  std::string lines;
  for (const auto& item : earlier.events)
    lines += storage::encode_event(item);
  write.meta = std::move(earlier.meta);
  write.lines = lines + std::get<std::string>(write.lines);
  write.decided_on_size = 0;
  return {};
}

result<std::vector<operation>> held_back(const append_events& write, const workspace& where,
                                         const error& cause) {
  const auto path = quarantine_path(write.meta.id);
  if (!write.replaces && storage::stamp_of(where.repo().root / path))
    return std::vector<operation>{append_line{path, std::get<std::string>(write.lines)}};
  GITMEM_TRY(auto writes, quarantine(write, where.repo(), cause, where.now));
  if (!write.replaces)
    std::get<put_file>(writes.front()).decided_on = "";
  return writes;
}

result<void> write_to_session(append_events write, changeset& change) {
  const auto stored = storage::find_session(change.repo, write.meta.id);
  if (stored && stored->path != storage::session_path(write.meta.id)) {
    if (!write.replaces)
      GITMEM_CHECK(carry_over(*stored, change.repo, write));
    if (!stored->archived)
      change.operations.emplace_back(remove_file{stored->path});
  }
  change.operations.emplace_back(std::move(write));
  return {};
}

result<void> write_to_waiting(append_events write, changeset& change) {
  change.operations.emplace_back(
      append_line{format("{}/{}.jsonl", waiting_turns, write.meta.id),
                  storage::encode_meta(write.meta) + std::get<std::string>(write.lines)});
  return {};
}

/// Each turn in the file has the session's `_meta` in front of it, of which the first counts.
result<append_events> read_waiting(std::string_view content) {
  append_events write;
  std::string events;
  for (const auto line : lines_of(content))
    if (!line.starts_with(R"({"_meta")")) {
      events.append(line).push_back('\n');
    } else if (write.meta.id.empty()) {
      GITMEM_TRY(write.meta, storage::decode_meta(line));
    }
  write.lines = std::move(events);
  return write;
}

result<decision<collect_report>> collect(const collect_request& request, const workspace& where,
                                         result<void> (*store)(append_events, changeset&)) {
  if (trim(request.tool).empty())
    return fail(errc::usage, "name the tool that the input comes from with --tool");
  collect_report report{.format = request.format};
  GITMEM_TRY(auto given, read_input(request, report.format));
  if (given.events.empty())
    return fail(errc::invalid, "there is nothing to collect; pipe text in, or use --file");
  GITMEM_CHECK(complete(given, request, report.format, where));
  if (where.asked_by == origin::agent)
    keep_own_events(given, where);

  const auto repo = where.repo();
  const auto id = given.meta.id;
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(repo));
  if (purged.holds(id))
    return fail(errc::refused, "the session {} has been purged, and is never stored again", id);
  const auto sessions = storage::list_sessions(repo);
  event_redactor scrub{where, request.dry_run};
  const bool is_new = !contains(sessions, id, &session_file::id);
  const bool is_held = scrub.failure().has_value();
  report.session_count = sessions.size() + (is_new && !is_held ? 1 : 0);
  report.session = {
      .tool = given.meta.tool,
      .project = where.project.slug,
      .session_id = id,
      .session_file = repo.root / (is_held ? quarantine_path(id) : storage::session_path(id)),
      .events = given.events.size(),
      .new_session = is_new,
      .quarantined = is_held};
  if (request.dry_run)
    return decision<collect_report>{{}, std::move(report)};

  std::string lines;
  credential_calls at_credentials;
  withheld_values withheld;
  memory_calls at_memory;
  for (auto& item : given.events) {
    withhold_own_output(item, at_memory);
    if (scrub.redacts())
      withhold_credentials(item, at_credentials, withheld);
    lines += storage::encode_event(scrub.scrub(std::move(item)));
  }
  append_events write{scrub.scrub(std::move(given.meta)), std::move(lines), {}, !request.append};
  changeset change{repo, format("umx: collect {} session", write.meta.tool)};
  if (const auto& cause = scrub.failure()) {
    GITMEM_TRY(change.operations, held_back(write, where, *cause));
    return decision<collect_report>{{std::move(change)}, std::move(report)};
  }
  GITMEM_TRY(change.operations, std::move(scrub).blobs());
  GITMEM_CHECK(store(std::move(write), change));
  return decision<collect_report>{{std::move(change)}, std::move(report)};
}

}  // namespace

result<decision<collect_report>> hold_turn(const collect_request& turn, const workspace& where) {
  return collect(turn, where, write_to_waiting);
}

bool has_waiting_turns(const workspace& where) {
  return where.has_project() &&
         !storage::list_files(where.repo().root / waiting_turns, ".jsonl").empty();
}

result<decision<std::size_t>> release_turns(const workspace& where) {
  changeset change{where.repo(), "umx: collect the turns of hooks"};
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(change.repo));
  std::size_t grown = 0;
  for (const auto& file : storage::list_files(change.repo.root / waiting_turns, ".jsonl")) {
    const auto path = format("{}/{}", waiting_turns, file);
    GITMEM_TRY(const auto content, storage::read_file_or_empty(change.repo.root / path));
    auto write = read_waiting(content);
    if (!write || write->meta.id.empty())
      continue;
    change.operations.emplace_back(remove_file{path, content.size()});
    if (purged.holds(write->meta.id))
      continue;
    GITMEM_CHECK(write_to_session(std::move(*write), change));
    ++grown;
  }
  return decision<std::size_t>{{std::move(change)}, grown};
}

result<decision<collect_report>> decide(const collect_request& request, const workspace& where) {
  return capture::collect(request, where, capture::write_to_session);
}

}  // namespace gitmem::capture
