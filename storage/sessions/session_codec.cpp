#include "storage/sessions/session_codec.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <simdjson.h>

#include "config/json.hpp"

namespace gitmem::storage::inline sessions {
namespace {

using simdjson::dom::element;

/// The object stays valid until this thread parses again.
result<simdjson::dom::object> parse_object(std::string_view line) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (parser.parse(line.data(), line.size()).get(object) == simdjson::SUCCESS)
    return object;
  // Python writes half surrogate pairs, which only the lenient parser takes.
  if (const auto repaired = json::parse(line);
      repaired && parser.parse(repaired->dump()).get(object) == simdjson::SUCCESS)
    return object;
  return fail(errc::invalid, "the line is not a JSON object");
}

template <class T>
std::optional<T> as(element value) {
  T typed{};
  return value.get(typed) == simdjson::SUCCESS ? std::optional{typed} : std::nullopt;
}

std::string_view text_of(element value) {
  return as<std::string_view>(value).value_or("");
}

strings texts_of(element value) {
  strings texts;
  if (const auto items = as<simdjson::dom::array>(value))
    for (const auto item : *items)
      if (const auto text = text_of(item); !text.empty())
        texts.emplace_back(text);
  return texts;
}

/// False if the key is none of an event's.
bool read_member(std::string_view key, element value, event& item) {
  if (key == "ts")
    item.time = parse_time(text_of(value)).value_or(timestamp{});
  else if (key == "role")
    item.role = from_name<event_role>(text_of(value)).value_or(event_role::assistant);
  else if (key == "content")
    item.content = text_of(value);
  else if (key == "tool")
    item.tool = text_of(value);
  else if (key == "action")
    item.action = from_name<tool_action>(text_of(value)).value_or(tool_action::other);
  else if (key == "command")
    item.command = text_of(value);
  else if (key == "paths")
    item.paths = texts_of(value);
  else if (key == "tool_call_id")
    item.call_id = text_of(value);
  else if (key == "exit_code")
    item.exit_code = as<std::int64_t>(value);
  else if (key == "is_error")
    item.failed = as<bool>(value).value_or(false);
  else if (key == "sidechain")
    item.sidechain = as<bool>(value).value_or(false);
  else
    return false;
  return true;
}

void add_text(json::members& members, std::string_view key, std::string_view text) {
  if (!text.empty())
    members.emplace_back(key, text);
}

json with_foreign(json::members members, const foreign_keys& foreign) {
  const auto own = std::ssize(members);
  std::unordered_set<std::string_view> seen;
  for (const auto& [key, value] : foreign)
    if (std::ranges::count(members | std::views::take(own), key, &json::member::first) == 0 &&
        seen.insert(key).second)
      members.emplace_back(key, json::parse_or_null(value));
  return json::object(members);
}

}  // namespace

result<session_meta> decode_meta(std::string_view line) {
  GITMEM_TRY(const auto record, parse_object(line));
  simdjson::dom::object members;
  if (record["_meta"].get(members) != simdjson::SUCCESS)
    return fail(errc::invalid, "the line has no '_meta' object");
  session_meta meta;
  for (const auto [key, value] : members) {
    if (key == "session_id")
      meta.id = text_of(value);
    else if (key == "project")
      meta.project = text_of(value);
    else if (key == "tool")
      meta.tool = text_of(value);
    else if (key == "source")
      meta.source = text_of(value);
    else if (key == "machine")
      meta.machine = text_of(value);
    else if (key == "cwd")
      meta.cwd = text_of(value);
    else if (key == "started")
      meta.started = parse_time(text_of(value)).value_or(timestamp{});
    else if (key == "headless")
      meta.headless = as<bool>(value).value_or(false);
    else if (key == "by_others")
      meta.by_others = as<bool>(value).value_or(false);
    else
      meta.foreign.emplace_back(key, simdjson::minify(value));
  }
  return meta;
}

result<event> decode_event(std::string_view line) {
  GITMEM_TRY(const auto record, parse_object(line));
  event item;
  for (const auto [key, value] : record)
    if (!read_member(key, value, item))
      item.foreign.emplace_back(key, simdjson::minify(value));
  if (!item.command.empty() && item.role == event_role::tool_use)
    item.action = tool_action::shell;
  return item;
}

std::string encode_meta(const session_meta& meta) {
  json::members members{
      {"project", meta.project}, {"session_id", meta.id}, {"started", iso_time(meta.started)}};
  add_text(members, "tool", meta.tool);
  add_text(members, "source", meta.source);
  add_text(members, "machine", meta.machine);
  add_text(members, "cwd", meta.cwd);
  if (meta.headless)
    members.emplace_back("headless", true);
  if (meta.by_others)
    members.emplace_back("by_others", true);
  return json::object({{"_meta", with_foreign(std::move(members), meta.foreign)}}).dump() + '\n';
}

std::string encode_event(const event& item) {
  json::members members{
      {"ts", iso_time(item.time)}, {"role", name(item.role)}, {"content", item.content}};
  add_text(members, "tool", item.tool);
  if (item.action != tool_action::other)
    members.emplace_back("action", name(item.action));
  add_text(members, "command", item.command);
  if (!item.paths.empty())
    members.emplace_back("paths", item.paths);
  add_text(members, "tool_call_id", item.call_id);
  if (item.exit_code)
    members.emplace_back("exit_code", *item.exit_code);
  if (item.failed)
    members.emplace_back("is_error", true);
  if (item.sidechain)
    members.emplace_back("sidechain", true);
  return with_foreign(std::move(members), item.foreign).dump() + '\n';
}

std::string encode_archived(const archived_session& archived) {
  return format("{{\"session_id\":{},\"payload\":[{}]}}\n", json{archived.id}.dump(),
                join(archived.records, ","));
}

result<archived_session> decode_archived(std::string_view line) {
  GITMEM_TRY(const auto entry, parse_object(line));
  std::string_view id;
  simdjson::dom::array records;
  if (entry["session_id"].get(id) != simdjson::SUCCESS ||
      (entry["payload"].get(records) != simdjson::SUCCESS &&
       entry["records"].get(records) != simdjson::SUCCESS))
    return fail(errc::invalid, "the line is no archived session");
  archived_session archived{std::string{id}};
  for (const auto record : records)
    archived.records.push_back(simdjson::minify(record));
  return archived;
}

}  // namespace gitmem::storage::inline sessions
