#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "config/json.hpp"
#include "storage/codec/session_codec.hpp"

namespace gitmem::storage::inline codec {
namespace {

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

std::string encode_meta(const session_meta& meta) {
  json::members members{
      {"project", meta.project}, {"session_id", meta.id}, {"started", iso_time(meta.started)}};
  add_text(members, "tool", meta.tool);
  add_text(members, "source", meta.source);
  add_text(members, "machine", meta.machine);
  add_text(members, "cwd", meta.cwd);
  if (meta.headless)
    members.emplace_back("headless", true);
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

}  // namespace gitmem::storage::inline codec
