#include <ranges>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "frontends/setup/entries.hpp"
#include "frontends/setup/json_text.hpp"

namespace gitmem::setup {
namespace {

using config::hook_event;
using config::hook_format;

std::string_view command_key(const client& host) {
  return host.hooks == hook_format::commands ? "bash" : "command";
}

std::string command_for(const client& host, hook_event event, const launcher& gitmem) {
  const auto arguments = format("hooks {} {}", host.name, name(event));
  if (!gitmem.is_packaged)
    return gitmem.harmless_call(arguments);
  // Without a terminal, Codex shows no message, and only the agent can pass it on.
  const auto context = json::object(
      {{"hookEventName", host.own_name(event)}, {"additionalContext", launcher::how_to_install}});
  const auto notice =
      json::object({{"systemMessage", launcher::how_to_install}, {"hookSpecificOutput", context}});
  return gitmem.call_or(arguments + " --plugin", event == hook_event::session_start
                                                     ? format("echo '{}'", notice.dump())
                                                     : "exit 0");
}

bool has_version(const client& host) {
  return host.hooks == hook_format::commands || host.hooks == hook_format::bare_commands;
}

json_text::path events_at(events_place place) {
  return place == events_place::at_top ? json_text::path{} : json_text::path{"hooks"};
}

json_text::path below(json_text::path start, const json_text::path& rest) {
  start.insert(start.end(), rest.begin(), rest.end());
  return start;
}

/// Other tools have `hooks claude-code EVENT` commands too, and a line in which the user chained
/// gitmem to something else is theirs. Earlier releases wrote the call with less around it.
bool is_ours(const std::string& command, const client& host, const launcher& gitmem) {
  static const RE2 call{format(R"((?:\[ -x {0} \] \|\| exit 0; (?:export UMX_HOME={0}; )?)?)"
                               R"(({0}) hooks ([\w-]+) [\w-]+(?: 2>/dev/null)?(?: \|\| true)?)",
                               R"((?:'[^']*'|"[^"]*"|\\.|[^;&|'"\\])+)")};
  std::string program;
  std::string tool;
  return RE2::FullMatch(command, call, &program, &tool) && tool == host.name &&
         (program == gitmem.shell_command ||
          is_own_program(program.substr(program.rfind(' ') + 1)));
}

json entry_for(const client& host, hook_event event, const launcher& gitmem) {
  const int seconds = event == hook_event::session_end ? 3 : 10;  // Codex allows no more
  if (host.hooks == hook_format::bare_commands)
    return json::object({{"command", command_for(host, event, gitmem)}, {"timeout", seconds}});
  json::members entry{{"type", "command"},
                      {std::string{command_key(host)}, command_for(host, event, gitmem)}};
  if (host.hooks == hook_format::commands) {
    entry.emplace_back("timeoutSec", seconds);
    return json::object(entry);
  }
  entry.emplace_back("timeout", host.hooks == hook_format::groups_ms ? seconds * 1000 : seconds);
  json::members group{{"hooks", json::array({json::object(entry)})}};
  if (!host.any_tool.empty() &&
      (event == hook_event::pre_tool_use || event == hook_event::post_tool_use ||
       event == hook_event::post_tool_use_failure))
    group.emplace(group.begin(), "matcher", host.any_tool);
  return json::object(group);
}

/// Where our commands stand under one event.
std::vector<json_text::path> own_entries(const json_text& settings, const json_text::path& event,
                                         const client& host, const launcher& gitmem) {
  std::vector<json_text::path> found;
  const auto look = [&](const json& entry, json_text::path where) {
    if (is_ours(entry[command_key(host)].text(), host, gitmem))
      found.push_back(std::move(where));
  };
  const auto groups = settings.at(event).items();
  for (std::size_t group = 0; group < groups.size(); ++group) {
    look(groups[group], below(event, {group}));
    const auto entries = groups[group]["hooks"].items();
    for (std::size_t entry = 0; entry < entries.size(); ++entry)
      look(entries[entry], below(event, {group, "hooks", entry}));
  }
  return found;
}

/// A group's last command takes the group with it, whose matcher would be left for nothing.
void erase_entry(json_text& settings, json_text::path where, const json_text::path& event) {
  const auto group_depth = event.size() + 1;
  if (where.size() > group_depth &&
      settings.at({where.begin(), where.end() - 1}).items().size() == 1)
    where.resize(group_depth);
  settings.erase(std::move(where));
}

std::string plugin_for(const client& host, const launcher& gitmem) {
  const auto variables = gitmem.home.empty() ? json::object()  //
                                             : json::object({{"UMX_HOME", gitmem.home}});
  const auto start =
      json::object({{"argv", gitmem.words}, {"env", variables}, {"client", host.name}});
  return format("// {}, which will overwrite any change.\n{}\nconst GITMEM = {};\n\n{}",
                own_file_mark, config::embedded("agents/call-gitmem.js"), start.dump(),
                config::embedded(format("agents/{}-plugin.js",
                                        host.script_of.empty() ? host.name : host.script_of)));
}

}  // namespace

result<std::string> with_hooks(const std::string& text, const client& host, const launcher& gitmem,
                               events_place place) {
  if (host.hooks == hook_format::plugin)
    return with_own_file(text, plugin_for(host, gitmem));
  GITMEM_TRY(auto settings, json_text::parse(text));
  if (has_version(host) && settings.at({"version"}).is_null())
    GITMEM_CHECK(settings.set({"version"}, 1));
  for (const auto event : all_of<hook_event>()) {
    if (host.own_name(event).empty())
      continue;
    const auto key = below(events_at(place), {std::string{host.own_name(event)}});
    const auto ours = own_entries(settings, key, host, gitmem);
    if (ours.empty()) {
      GITMEM_CHECK(settings.append(key, entry_for(host, event, gitmem)));
      continue;
    }
    for (auto extra = ours.size(); extra-- > 1;)
      erase_entry(settings, ours[extra], key);
    auto command = ours.front();
    command.emplace_back(std::string{command_key(host)});
    GITMEM_CHECK(settings.set(command, command_for(host, event, gitmem)));
  }
  return settings.text();
}

result<std::string> without_hooks(const std::string& text, const client& host,
                                  const launcher& gitmem, events_place place) {
  if (host.hooks == hook_format::plugin)
    return without_own_file(text);
  GITMEM_TRY(auto settings, json_text::parse(text));
  bool found = false;
  for (const auto& [event, groups] : settings.at(events_at(place)).entries()) {
    const auto key = below(events_at(place), {event});
    const auto ours = own_entries(settings, key, host, gitmem);
    for (const auto& where : ours | std::views::reverse)
      erase_entry(settings, where, key);
    found = found || !ours.empty();
  }
  if (!found)
    return text;
  if (has_version(host) && settings.at({}).entries().size() == 1)
    settings.erase({"version"});
  return settings.is_blank() ? "" : settings.text();
}

result<std::string> with_own_file(const std::string& text, std::string content) {
  if (!trim(without_own_file(text)).empty())
    return fail(errc::refused, "gitmem did not write this file");
  return content;
}

std::string without_own_file(const std::string& text) {
  return contains(text, own_file_mark) ? "" : text;
}

}  // namespace gitmem::setup
