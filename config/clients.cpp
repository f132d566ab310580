#include "config/clients.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "config/system.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

using namespace std::chrono_literals;

constexpr decltype(client::events) opencode_events{"experimental.chat.system.transform",
                                                   "chat.message",
                                                   "tool.execute.before",
                                                   "tool.execute.after",
                                                   "",
                                                   "session.created",
                                                   "session.idle",
                                                   "",
                                                   ""};

constexpr std::array clients{
    client{.name = "claude-code",
           .title = "Claude Code",
           .transcripts = agent::claude_code,
           .folder = "~/.claude",
           .folder_variable = "CLAUDE_CONFIG_DIR",
           .transcript_folder = "projects",
           // Not `CLAUDECODE`, which its IDE extensions set in the person's terminals too.
           .shell_variables = {"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT"},
           .hooks = hook_format::groups,
           .hooks_file = "settings.json",
           .project_hooks_file = ".claude/settings.json",
           .local_hooks_file = ".claude/settings.local.json",
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse",
                      "PostToolUseFailure", "SubagentStart", "Stop", "PreCompact", "SessionEnd"},
           .shows_messages = true,
           .package = package_format::claude_plugin,
           .mcp = mcp_format::plain,
           .mcp_file = "~/.claude.json",
           .permissions_file = "settings.json",
           .allowed_key = {"permissions", "allow"},
           .tool_prefix = "mcp__gitmem__",
           .provider = "claude-cli",
           .vendor = "Anthropic",
           .skills = "skills",
           .instructions = "CLAUDE.md",
           .starts_with_prompt = "claude"},
    client{.name = "codex",
           .title = "Codex",
           .transcripts = agent::codex,
           .folder = "~/.codex",
           .folder_variable = "CODEX_HOME",
           .transcript_folder = "sessions",
           .shell_variables = {"CODEX_THREAD_ID", "CODEX_SANDBOX"},
           .hooks = hook_format::groups,
           .hooks_file = "hooks.json",
           .project_hooks_file = ".codex/hooks.json",
           .hook_approvals_file = "config.toml",
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "",
                      "SubagentStart", "Stop", "PreCompact", "SessionEnd"},
           .shows_messages = true,
           .package = package_format::codex_plugin,
           .mcp = mcp_format::toml,
           .mcp_file = "config.toml",
           .mcp_key = "mcp_servers",
           .permissions_file = "config.toml",
           .provider = "codex-cli",
           .vendor = "OpenAI",
           .skills = "skills",
           .instructions = "AGENTS.md",
           .starts_with_prompt = "codex",
           .after_setup = "Codex skips hooks that you have not approved: type /hooks in Codex and "
                          "trust gitmem's"},
    // Its `PreCompress` fires before every request to the model, so it tells nothing.
    client{.name = "gemini",
           .title = "Gemini CLI",
           .transcripts = agent::gemini,
           .folder = "~/.gemini",
           .folder_variable = "GEMINI_CLI_HOME",
           .below_variable = ".gemini",
           .transcript_folder = "tmp",
           .shell_variables = {"GEMINI_CLI"},
           .hooks = hook_format::groups_ms,
           .hooks_file = "settings.json",
           .project_hooks_file = ".gemini/settings.json",
           .events = {"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "", "",
                      "AfterAgent", "", "SessionEnd"},
           .reply = reply_shape::decision,
           .hears_before_tool = false,
           .shows_messages = true,
           .package = package_format::gemini_extension,
           .mcp = mcp_format::plain,
           .mcp_file = "settings.json",
           .permissions_file = "settings.json",
           .allowed_key = {"tools", "allowed"},
           .tool_prefix = "mcp_gitmem_",
           .provider = "gemini-cli",
           .vendor = "Google",
           .skills = "skills",
           .instructions = "GEMINI.md",
           .starts_with_prompt = "gemini"},
    // Its `postToolUseFailure` takes context only with exit code 2. A command that exits with an
    // error counts as a success, and so reaches `postToolUse`.
    client{.name = "copilot",
           .title = "Copilot CLI",
           .transcripts = agent::copilot,
           .folder = "~/.copilot",
           .folder_variable = "COPILOT_HOME",
           .transcript_folder = "session-state",
           .shell_variables = {"COPILOT_CLI"},
           .hooks = hook_format::commands,
           .hooks_file = "hooks/gitmem.json",
           .project_hooks_file = ".github/hooks/gitmem.json",
           .events = {"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "",
                      "subagentStart", "agentStop", "preCompact", "sessionEnd"},
           .reply = reply_shape::flat,
           .flush_delay = 800ms,
           .mcp = mcp_format::plain,
           .mcp_file = "mcp-config.json",
           .skills = "skills",
           .instructions = "copilot-instructions.md",
           .starts_with_prompt = "copilot -i"},
    client{.name = "vscode",
           .title = "VS Code",
           .folder = "$apps/Code/User",
           .hooks_of = "copilot",
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "",
                      "SubagentStart", "Stop", "PreCompact", ""},
           .is_always_attended = true,
           .flush_delay = 800ms,
           .mcp = mcp_format::typed,
           .mcp_file = "mcp.json",
           .mcp_key = "servers",
           .skills = "~/.copilot/skills"},
    // A fork of OpenCode. It sets that one's shell variable too, and so must come first.
    client{.name = "kilo",
           .title = "Kilo Code",
           .transcripts = agent::kilo,
           .folder = "$config/kilo",
           .transcript_folder = "$data/kilo",
           .has_database = true,
           .shell_variables = {"KILO"},
           .hooks = hook_format::plugin,
           .hooks_file = "plugins/gitmem.js",
           .project_hooks_file = ".kilo/plugins/gitmem.js",
           .script_of = "opencode",
           .events = opencode_events,
           .reply = reply_shape::flat,
           .hears_before_tool = false,
           .mcp = mcp_format::argv,
           .mcp_file = "kilo.json",
           .mcp_key = "mcp",
           .reads_jsonc = true,
           .skills = "skills",
           .instructions = "AGENTS.md",
           .starts_with_prompt = "kilo --prompt"},
    client{.name = "opencode",
           .title = "OpenCode",
           .transcripts = agent::opencode,
           .folder = "$config/opencode",
           .transcript_folder = "$data/opencode",
           .has_database = true,
           .shell_variables = {"OPENCODE"},
           .hooks = hook_format::plugin,
           .hooks_file = "plugins/gitmem.js",
           .project_hooks_file = ".opencode/plugins/gitmem.js",
           .events = opencode_events,
           .reply = reply_shape::flat,
           .hears_before_tool = false,
           .mcp = mcp_format::argv,
           .mcp_file = "opencode.json",
           .mcp_key = "mcp",
           .reads_jsonc = true,
           .provider = "opencode-cli",
           .vendor = "the provider that OpenCode uses",
           .skills = "skills",
           .instructions = "AGENTS.md",
           .starts_with_prompt = "opencode --prompt"},
    client{.name = "amp",
           .title = "Amp",
           .transcripts = agent::amp,
           .folder = "$config/amp",
           .transcript_folder = "$data/amp/threads",
           .shell_variables = {"AMP_CURRENT_THREAD_ID"},
           .hooks = hook_format::plugin,
           .hooks_file = "plugins/gitmem.ts",
           .project_hooks_file = ".amp/plugins/gitmem.ts",
           .events = {"session.start", "agent.start", "tool.call", "tool.result", "", "",
                      "agent.end", "", ""},
           .reply = reply_shape::flat,
           .hears_before_tool = false,
           .flush_delay = 1500ms,
           .mcp = mcp_format::plain,
           .mcp_file = "settings.json",
           .mcp_key = "amp.mcpServers",
           .reads_jsonc = true,
           .skills = "skills",
           .instructions = "AGENTS.md"},
    client{.name = "cursor",
           .title = "Cursor",
           .transcripts = agent::cursor,
           .folder = "~/.cursor",
           .transcript_folder = "projects",
           .shell_variables = {"CURSOR_AGENT"},
           .hooks = hook_format::bare_commands,
           .hooks_file = "hooks.json",
           .project_hooks_file = ".cursor/hooks.json",
           .events = {"sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse",
                      "postToolUseFailure", "", "stop", "preCompact", "sessionEnd"},
           .reply = reply_shape::snake_case,
           .hears_before_tool = false,
           .is_always_attended = true,
           .flush_delay = 800ms,
           .mcp = mcp_format::typed,
           .mcp_file = "mcp.json",
           .skills = "skills"},
    // By default it shows MCP tools only to scripts.
    client{.name = "pi",
           .title = "pi",
           .transcripts = agent::pi,
           .folder = "~/.pi/agent",
           .folder_variable = "PI_CODING_AGENT_DIR",
           .transcript_folder = "sessions",
           .shell_variables = {"PI_CODING_AGENT"},
           .hooks = hook_format::plugin,
           .hooks_file = "extensions/gitmem.js",
           .project_hooks_file = ".pi/extensions/gitmem.js",
           .events = {"session_start", "before_agent_start", "tool_call", "tool_result", "", "",
                      "agent_end", "", "session_shutdown"},
           .reply = reply_shape::flat,
           .hears_before_tool = false,
           .flush_delay = 300ms,
           .mcp = mcp_format::plain,
           .mcp_file = "mcp.json",
           .mcp_option = {"exposure", "direct"},
           .skills = "skills",
           .instructions = "AGENTS.md",
           .starts_with_prompt = "pi"},
    // It fires no `SessionEnd` after a headless run, and writes its log behind the turn.
    client{.name = "qwen",
           .title = "Qwen Code",
           .transcripts = agent::qwen,
           .folder = "~/.qwen",
           .folder_variable = "QWEN_HOME",
           .transcript_folder = "projects",
           .shell_variables = {"QWEN_CODE"},
           .hooks = hook_format::groups_ms,
           .hooks_file = "settings.json",
           .project_hooks_file = ".qwen/settings.json",
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse",
                      "PostToolUseFailure", "SubagentStart", "Stop", "PreCompact", "SessionEnd"},
           .hears_before_tool = false,
           .flush_delay = 300ms,
           .mcp = mcp_format::plain,
           .mcp_file = "settings.json",
           .permissions_file = "settings.json",
           .allowed_key = {"permissions", "allow"},
           .tool_prefix = "mcp__gitmem__",
           .skills = "skills",
           .instructions = "QWEN.md",
           .starts_with_prompt = "qwen -i"},
    // Its hook files take no context at a start or a prompt, and only one may exist for an event.
    client{.name = "cline",
           .title = "Cline",
           .transcripts = agent::cline,
           .folder = "~/.cline",
           .folder_variable = "CLINE_DIR",
           .transcript_folder = "data/sessions",
           .shell_variables = {"CLINE_ACTIVE", "CLINE_CONNECTOR_CLI_LAUNCH"},
           .hooks = hook_format::plugin,
           .hooks_file = "plugins/gitmem.js",
           .project_hooks_file = ".cline/plugins/gitmem.js",
           .events = {"setup", "beforeRun", "beforeTool", "afterTool", "", "", "afterRun", "", ""},
           .reply = reply_shape::flat,
           .flush_delay = 800ms,
           .mcp = mcp_format::plain,
           .mcp_file = "data/settings/cline_mcp_settings.json",
           .skills = "skills",
           .instructions = "rules/gitmem.md"},
    // Only `droid exec` marks its shells, so the start hook has it set a variable of ours.
    client{.name = "droid",
           .title = "Factory Droid",
           .transcripts = agent::droid,
           .folder = "~/.factory",
           .folder_variable = "FACTORY_HOME_OVERRIDE",
           .below_variable = ".factory",
           .transcript_folder = "sessions",
           .shell_variables = {"GITMEM_IN_DROID", "FACTORY_EXEC_TARGET_AUTONOMY"},
           .hooks = hook_format::groups,
           .hooks_file = "settings.json",
           .overriding_hooks_file = "hooks.json",
           .project_hooks_file = ".factory/settings.json",
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "", "",
                      "Stop", "PreCompact", "SessionEnd"},
           .hears_before_tool = false,
           .mcp = mcp_format::typed,
           .mcp_file = "mcp.json",
           .skills = "skills",
           .instructions = "AGENTS.md",
           .starts_with_prompt = "droid"},
    // Hooks and server are a plugin of its own kind, which spares an edit of its YAML.
    client{.name = "goose",
           .title = "Goose",
           .transcripts = agent::goose,
           .folder = "$config/goose",
           .folder_variable = "GOOSE_PATH_ROOT",
           .below_variable = "config",
           .data_below_variable = "data",
           .transcript_folder = "$data/goose/sessions",
           .has_database = true,
           .shell_variables = {"AGENT_SESSION_ID"},
           .hooks = hook_format::groups,
           .hooks_file = "~/.agents/plugins/gitmem/hooks/hooks.json",
           .project_hooks_file = ".agents/plugins/gitmem/hooks/hooks.json",
           .any_tool = "",
           .events = {"SessionStart", "", "PreToolUse", "", "", "", "Stop", "", "SessionEnd"},
           .reply = reply_shape::block,
           .hears_before_tool = false,
           .flush_delay = 300ms,
           .mcp = mcp_format::plain,
           .mcp_file = "~/.agents/plugins/gitmem/.mcp.json",
           .skills = "skills",
           .instructions = ".goosehints"},
    client{.name = "claude-desktop",
           .title = "Claude Desktop",
           .folder = "$apps/Claude",
           .mcp = mcp_format::plain,
           .mcp_file = "claude_desktop_config.json",
           .after_setup = "Restart Claude Desktop, which reads its settings only when it starts"},
    client{.name = "openclaw",
           .title = "OpenClaw",
           .folder = "~/.openclaw",
           .skills = "workspace/skills"},
    client{.name = "aider", .title = "Aider", .transcripts = agent::aider, .folder = "~/.aider"},
};

constexpr bool has_a_row(agent tool) {
  const auto* row = std::ranges::find(clients, name(tool), &client::name);
  return row != clients.end() && row->transcripts == tool;
}
static_assert(std::ranges::all_of(all_of<agent>(), has_a_row));

std::string letters_of(std::string_view spelling) {
  return lower(replace_all(spelling, "-", ""));
}

/// A home that was copied from a Mac keeps that layout, so the folder that exists decides.
fs::path apps_folder(const fs::path& rest, const environment& env) {
  const auto library = fs::path{env["HOME"]} / "Library/Application Support";
  std::error_code missing;
  const bool in_library = is_macos || fs::is_directory(library / *rest.begin(), missing);
  return (in_library ? library : config::settings_home(env)) / rest;
}

}  // namespace

fs::path client::settings_folder(const environment& env) const {
  if (const fs::path moved = env[folder_variable]; !moved.empty())
    return below_variable.empty() ? moved : moved / below_variable;
  const fs::path home = env["HOME"];
  const auto rest = folder.substr(folder.find('/') + 1);
  if (folder.starts_with('~'))
    return home / rest;
  return folder.starts_with("$apps") ? apps_folder(rest, env) : config::settings_home(env) / rest;
}

fs::path client::locate(std::string_view path, const environment& env) const {
  const auto rest = path.substr(path.find('/') + 1);
  if (path.starts_with("$data/")) {
    const fs::path moved = env[folder_variable];
    return moved.empty() || data_below_variable.empty()
               ? config::data_home(env) / rest
               : moved / data_below_variable / rest.substr(rest.find('/') + 1);
  }
  if (path.starts_with("$apps/"))
    return apps_folder(rest, env);
  if (!path.starts_with("~/"))
    return settings_folder(env) / path;
  // What lies beside the folder moves into it when the variable is set.
  return fs::path{env[folder_variable].empty() ? env["HOME"] : env[folder_variable]} /
         path.substr(2);
}

const client& client::hook_host() const {
  return hooks_of.empty() ? *this : *find_client(hooks_of);
}

std::span<const client> all_clients() {
  return clients;
}

const client* find_client(std::string_view name) {
  const auto* found = std::ranges::find(clients, name, &client::name);
  return found == clients.end() ? nullptr : found;
}

const client& client_of(agent tool) {
  return *find_client(name(tool));
}

std::optional<hook_event> find_event(const client& caller, std::string_view spelling) {
  const auto wanted = letters_of(spelling);
  for (const auto event : all_of<hook_event>())
    if (!wanted.empty() &&
        (wanted == letters_of(name(event)) || wanted == letters_of(caller.own_name(event))))
      return event;
  return std::nullopt;
}

}  // namespace gitmem::config
