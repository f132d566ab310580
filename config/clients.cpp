#include "config/clients.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

using namespace std::chrono_literals;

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
           .events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "",
                      "SubagentStart", "Stop", "PreCompact", "SessionEnd"},
           .shows_messages = true,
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
           .flush_delay = 800ms,
           .mcp = mcp_format::typed,
           .mcp_file = "mcp.json",
           .mcp_key = "servers",
           .skills = "~/.copilot/skills"},
    client{.name = "opencode",
           .title = "OpenCode",
           .transcripts = agent::opencode,
           .folder = "$config/opencode",
           .transcript_folder = "$data/opencode",
           .shell_variables = {"OPENCODE"},
           .hooks = hook_format::plugin,
           .hooks_file = "plugins/gitmem.js",
           .project_hooks_file = ".opencode/plugins/gitmem.js",
           .events = {"experimental.chat.system.transform", "chat.message", "tool.execute.before",
                      "tool.execute.after", "", "session.created", "session.idle", "", ""},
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
           .reply = reply_shape::snake_case,
           .hears_before_tool = false,
           .mcp = mcp_format::typed,
           .mcp_file = "mcp.json",
           .skills = "skills"},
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

}  // namespace

fs::path client::settings_folder(const environment& env) const {
  if (const fs::path moved = env[folder_variable]; !moved.empty())
    return below_variable.empty() ? moved : moved / below_variable;
  const fs::path home = env["HOME"];
  const auto rest = folder.substr(folder.find('/') + 1);
  if (folder.starts_with('~'))
    return home / rest;
  std::error_code missing;
  if (auto mac = home / "Library/Application Support" / rest;
      folder.starts_with("$apps") && fs::is_directory(mac, missing))
    return mac;
  return config::settings_home(env) / rest;
}

fs::path client::locate(std::string_view path, const environment& env) const {
  if (path.starts_with("$data/"))
    return config::data_home(env) / path.substr(path.find('/') + 1);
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
