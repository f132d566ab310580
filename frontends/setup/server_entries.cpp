#include <set>
#include <sstream>

#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

#include "frontends/setup/blocks.hpp"
#include "frontends/setup/entries.hpp"
#include "frontends/setup/json_text.hpp"

namespace gitmem::setup {
namespace {

using config::mcp_format;

constexpr auto server_name = "gitmem";
constexpr auto unprompted_tools =
    names("search_memory", "query", "read_memory", "get_context", "open_episode", "read_turns",
          "blame", "status", "remember");

strings server_arguments(const launcher& gitmem) {
  strings arguments{gitmem.words.begin() + 1, gitmem.words.end()};
  arguments.emplace_back("mcp");
  return arguments;
}

/// Users of UMX registered the server by hand, under any name. A second would double each tool.
bool starts_gitmem(const strings& words) {
  return std::ranges::any_of(words, is_own_program) && contains(words, "mcp");
}

strings words_of(const json& server) {
  auto words = server["args"].texts();
  for (const auto& word : server["command"].texts())
    words.push_back(word);
  words.push_back(server["command"].text());
  return words;
}

result<std::string> with_json_server(const std::string& text, const client& host,
                                     const launcher& gitmem) {
  GITMEM_TRY(auto settings, json_text::parse(text));
  const std::string servers{host.mcp_key};
  if (settings.at({servers, server_name}).is_null())
    for (const auto& [other, server] : settings.at({servers}).entries())
      if (starts_gitmem(words_of(server)))
        return text;

  const bool is_argv = host.mcp == mcp_format::argv;
  json::members entry;
  if (host.mcp != mcp_format::plain)
    entry.emplace_back("type", is_argv ? "local" : "stdio");
  auto argv = server_arguments(gitmem);
  if (is_argv) {
    argv.insert(argv.begin(), gitmem.words.front());
    entry.emplace_back("command", argv);
  } else {
    entry.emplace_back("command", gitmem.words.front());
    entry.emplace_back("args", argv);
  }
  if (const auto [key, value] = host.mcp_option;
      !key.empty() && settings.at({servers, server_name}).is_null())
    entry.emplace_back(key, value);
  // Key by key, so that what the user added to the entry stays.
  for (const auto& [key, value] : entry)
    GITMEM_CHECK(settings.set({servers, server_name, key}, value));
  const json_text::path home{servers, server_name, is_argv ? "environment" : "env", "UMX_HOME"};
  if (gitmem.home.empty())
    settings.erase(home);
  else
    GITMEM_CHECK(settings.set(home, gitmem.home));
  return settings.text();
}

result<toml::table> parse_toml(std::string_view text) {
  auto parsed = toml::parse(text);
  if (!parsed)
    return fail(errc::invalid, "not valid TOML (at line {})", parsed.error().source().begin.line);
  return std::move(parsed).table();
}

strings words_of(const toml::node& server) {
  strings words{server.at_path("command").value_or(std::string{})};
  if (const auto* arguments = server.at_path("args").as_array())
    for (const auto& word : *arguments)
      words.push_back(word.value_or(std::string{}));
  return words;
}

void collect_lines(const toml::node& node, std::set<std::size_t>& lines) {
  const auto& source = node.source();
  if (const auto* table = node.as_table(); table != nullptr && !table->is_inline()) {
    lines.insert(source.begin.line);
    for (const auto& [key, value] : *table)
      collect_lines(value, lines);
    return;
  }
  for (auto line = source.begin.line; line <= source.end.line; ++line)
    lines.insert(line);
}

/// The text without the lines that define the server, and without the blank one before each table.
std::string without_lines_of(const toml::node& server, std::string_view text) {
  std::set<std::size_t> gone;
  collect_lines(server, gone);
  const auto lines = lines_of(text);
  std::string kept{text.substr(0, text.size() - without_bom(text).size())};
  for (std::size_t n = 0; n < lines.size(); ++n)
    if (!gone.contains(n + 1) && !(trim(lines[n]).empty() && gone.contains(n + 2)))
      kept +=
          without_bom({lines[n].begin(), n + 1 < lines.size() ? lines[n + 1].begin() : text.end()});
  if (!text.ends_with('\n') && gone.contains(lines.size()))
    kept.resize(kept.find_last_not_of("\r\n") + 1);
  return kept;
}

toml::table without_toml_server(toml::table settings, std::string_view key) {
  if (auto* servers = settings[key].as_table()) {
    servers->erase(server_name);
    if (servers->empty())
      settings.erase(key);
  }
  return settings;
}

/// TOML is edited by lines, so the outcome is read again before it is trusted.
result<std::string> checked(std::string text, const toml::table& before, std::string_view key) {
  const auto after = parse_toml(text);
  if (!after || without_toml_server(*after, key) != without_toml_server(before, key))
    return fail(errc::invalid, "`{0}` is not written as [{0}.NAME] tables; edit it by hand", key);
  return text;
}

toml::table toml_server(const toml::table* old, const launcher& gitmem) {
  auto server = old != nullptr ? *old : toml::table{};
  server.is_inline(false);
  server.insert_or_assign("command", gitmem.words.front());
  const auto arguments = server_arguments(gitmem);
  toml::array list;
  list.insert(list.end(), arguments.begin(), arguments.end());
  server.insert_or_assign("args", std::move(list));
  if (auto* variables = server.emplace<toml::table>("env").first->second.as_table()) {
    variables->erase("UMX_HOME");
    if (!gitmem.home.empty())
      variables->insert("UMX_HOME", gitmem.home);
    if (variables->empty())
      server.erase("env");
  }
  return server;
}

result<std::string> with_toml_table(const std::string& text, const toml::table& settings,
                                    std::string_view key, const toml::table& server) {
  const auto* old = settings[key][server_name].as_table();
  if (old != nullptr && *old == server)
    return text;
  std::ostringstream written;
  const toml::table section{{key, toml::table{{server_name, server}}}};
  written << toml::toml_formatter{section, toml::format_flags::allow_unicode_strings};
  const auto rest = old != nullptr ? without_lines_of(*old, text) : text;
  return checked(with_paragraph(rest, trim(written.str())), settings, key);
}

result<std::string> with_toml_server(const std::string& text, std::string_view key,
                                     const launcher& gitmem) {
  GITMEM_TRY(const auto settings, parse_toml(text));
  const auto* old = settings[key][server_name].as_table();
  if (const auto* servers = settings[key].as_table(); servers != nullptr && old == nullptr)
    for (const auto& [other, server] : *servers)
      if (starts_gitmem(words_of(server)))
        return text;
  return with_toml_table(text, settings, key, toml_server(old, gitmem));
}

/// A tool for which the user has chosen otherwise stays as it is.
result<std::string> with_toml_approvals(const std::string& text, std::string_view key,
                                        bool approves) {
  GITMEM_TRY(const auto settings, parse_toml(text));
  const auto* old = settings[key][server_name].as_table();
  if (old == nullptr)
    return text;
  auto server = *old;
  const toml::table approval{{"approval_mode", "approve"}};
  if (auto* tools = server.emplace<toml::table>("tools").first->second.as_table()) {
    for (const auto tool : unprompted_tools)
      if (const auto* chosen = (*tools)[tool].as_table(); approves)
        tools->insert(tool, approval);
      else if (chosen != nullptr && *chosen == approval)
        tools->erase(tool);
    if (tools->empty())
      server.erase("tools");
  }
  return with_toml_table(text, settings, key, server);
}

json_text::path allowed_list_of(const client& host) {
  return {std::string{host.allowed_key[0]}, std::string{host.allowed_key[1]}};
}

}  // namespace

result<std::string> with_server(const std::string& text, const client& host,
                                const launcher& gitmem) {
  return host.mcp == mcp_format::toml ? with_toml_server(text, host.mcp_key, gitmem)
                                      : with_json_server(text, host, gitmem);
}

result<std::string> without_server(const std::string& text, const client& host) {
  if (host.mcp == mcp_format::toml) {
    GITMEM_TRY(const auto settings, parse_toml(text));
    const auto* server = settings[host.mcp_key][server_name].node();
    return server == nullptr ? text
                             : checked(without_lines_of(*server, text), settings, host.mcp_key);
  }
  GITMEM_TRY(auto settings, json_text::parse(text));
  const json_text::path server{std::string{host.mcp_key}, server_name};
  if (settings.at(server).is_null())
    return text;
  settings.erase(server);
  return settings.is_blank() ? "" : settings.text();
}

result<std::string> with_permissions(const std::string& text, const client& host,
                                     const launcher& gitmem) {
  if (host.mcp == mcp_format::toml) {
    GITMEM_TRY(const auto registered, with_toml_server(text, host.mcp_key, gitmem));
    return with_toml_approvals(registered, host.mcp_key, true);
  }
  GITMEM_TRY(auto settings, json_text::parse(text));
  const auto allowed = settings.at(allowed_list_of(host)).texts();
  for (const auto tool : unprompted_tools)
    if (const auto entry = format("{}{}", host.tool_prefix, tool); !contains(allowed, entry))
      GITMEM_CHECK(settings.append(allowed_list_of(host), entry));
  return settings.text();
}

result<std::string> without_permissions(const std::string& text, const client& host) {
  if (host.mcp == mcp_format::toml)
    return with_toml_approvals(text, host.mcp_key, false);
  GITMEM_TRY(auto settings, json_text::parse(text));
  const auto before = settings.text();
  const auto allowed = settings.at(allowed_list_of(host)).items();
  for (auto n = allowed.size(); n-- > 0;)
    if (const auto entry = allowed[n].text();
        entry.starts_with(host.tool_prefix) &&
        contains(unprompted_tools, entry.substr(host.tool_prefix.size()))) {
      auto place = allowed_list_of(host);
      place.emplace_back(n);
      settings.erase(std::move(place));
    }
  if (settings.text() == before)
    return text;
  return settings.is_blank() ? "" : settings.text();
}

}  // namespace gitmem::setup
