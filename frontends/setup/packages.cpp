#include "frontends/setup/packages.hpp"

#include "config/embedded.hpp"
#include "config/paths.hpp"
#include "config/version.hpp"
#include "frontends/setup/blocks.hpp"
#include "frontends/setup/json_text.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

using config::package_format;

constexpr auto package_name = "gitmem";
constexpr auto package_summary =
    "One memory for every coding agent, kept in git. Needs the gitmem program.";

fs::path package_folder(const client& tool) {
  return fs::path{"config/plugins"} / tool.name;
}

/// Only in Codex does `setup`'s server take the place of a plugin's with the same name. Claude Code
/// renames the plugin's, and Gemini would start the one twice.
json packaged_servers(const client& tool) {
  const auto arguments =
      tool.package == package_format::codex_plugin ? "mcp" : format("mcp --plugin {}", tool.name);
  const auto* server =
      tool.package == package_format::gemini_extension ? "gitmem-extension" : package_name;
  const auto line = launcher::packaged().call_or(
      arguments, format("echo '{}' >&2; exit 1", launcher::how_to_install));
  return json::object({{server, json::object({{"command", "sh"}, {"args", strings{"-c", line}}})}});
}

json manifest_with(const json::members& more) {
  json::members members{
      {"name", package_name}, {"version", config::version()}, {"description", package_summary}};
  members.insert(members.end(), more.begin(), more.end());
  return json::object(members);
}

/// The manifest and the catalogue, in which the clients differ.
std::map<fs::path, json> descriptions_for(const client& tool) {
  const auto folder = package_folder(tool);
  const auto source = "./" + folder.string();
  const auto servers = json::object({{"mcpServers", packaged_servers(tool)}});
  const auto maker = json::object({{"name", package_name}});
  const auto only = [](const json::members& entry) { return json::array({json::object(entry)}); };
  switch (tool.package) {
    case package_format::claude_plugin:
      return {{folder / ".claude-plugin/plugin.json", manifest_with({{"author", maker}})},
              {folder / ".mcp.json", servers},
              {".claude-plugin/marketplace.json",
               json::object({{"name", package_name},
                             {"description", package_summary},
                             {"owner", maker},
                             {"plugins", only({{"name", package_name}, {"source", source}})}})}};
    case package_format::codex_plugin: {
      const auto plugins =
          only({{"name", package_name},
                {"source", json::object({{"source", "local"}, {"path", source}})},
                {"policy",
                 json::object({{"installation", "AVAILABLE"}, {"authentication", "ON_INSTALL"}})},
                {"category", "Productivity"}});
      return {{folder / ".codex-plugin/plugin.json",
               manifest_with({{"skills", "./skills/"}, {"mcpServers", "./.mcp.json"}})},
              {folder / ".mcp.json", servers},
              {".agents/plugins/marketplace.json",
               json::object({{"name", package_name}, {"plugins", plugins}})}};
    }
    case package_format::gemini_extension:
      return {{folder / "gemini-extension.json", manifest_with(servers.entries())}};
    case package_format::none:
      break;
  }
  return {};
}

result<std::string> laid_out(const json& object) {
  GITMEM_TRY(auto file, json_text::parse(""));
  for (const auto& [key, value] : object.entries())
    GITMEM_CHECK(file.set({key}, value));
  return file.text();
}

}  // namespace

result<std::map<fs::path, std::string>> package_files() {
  std::map<fs::path, std::string> files;
  for (const auto& tool : config::all_clients()) {
    if (tool.package == package_format::none)
      continue;
    const auto folder = package_folder(tool);
    GITMEM_TRY(files[folder / "hooks/hooks.json"], with_hooks("", tool, launcher::packaged()));
    files[folder / "skills/gitmem/SKILL.md"] =
        format("{}\n{}", config::embedded("agents/skill-header.md"), advice_text());
    for (const auto& [path, description] : descriptions_for(tool)) {
      GITMEM_TRY(files[path], laid_out(description));
    }
  }
  return files;
}

bool has_package(const client& tool, const environment& env) {
  const auto text_of = [&](std::string_view file) {
    return config::read_small_file(tool.locate(file, env));
  };
  switch (tool.package) {
    case package_format::claude_plugin: {
      const auto settings = json_text::parse(text_of(tool.hooks_file));
      return settings && settings->at({"enabledPlugins", "gitmem@gitmem"}).boolean() == true;
    }
    case package_format::codex_plugin:
      return contains(replace_all(text_of(tool.mcp_file), "\r", ""),
                      "[plugins.\"gitmem@gitmem\"]\nenabled = true");
    case package_format::gemini_extension:
      return storage::is_folder(tool.locate("extensions/gitmem", env));
    case package_format::none:
      break;
  }
  return false;
}

}  // namespace gitmem::setup
