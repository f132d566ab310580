#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>

#include "messages/base/environment.hpp"
#include "messages/model/agent.hpp"
#include "messages/model/repo.hpp"

/// The table of agents, with where each keeps its settings, hooks and transcripts.
namespace gitmem::config {

/// The EVENT of `gitmem hooks TOOL EVENT`. Every client's hooks go by Claude Code's names.
enum class hook_event {
  session_start,
  user_prompt_submit,
  pre_tool_use,
  post_tool_use,
  post_tool_use_failure,
  subagent_start,
  stop,
  pre_compact,
  session_end,
};
constexpr auto names_of(hook_event) {
  return names("session-start", "user-prompt-submit", "pre-tool-use", "post-tool-use",
               "post-tool-use-failure", "subagent-start", "stop", "pre-compact", "session-end");
}

/// How a client is told about hooks.
enum class hook_format {
  none,
  groups,         ///< Claude Code's: for each event, groups of commands, with a timeout in seconds.
  groups_ms,      ///< The same, in milliseconds.
  commands,       ///< Copilot's: for each event, commands.
  bare_commands,  ///< Cursor's: the same, without a type.
  plugin,         ///< A script of ours, which calls the hooks.
};

/// Where in a hook's output a client looks.
enum class reply_shape {
  nested,      ///< Under `hookSpecificOutput`.
  flat,        ///< At the top.
  both,        ///< Copilot, when it runs hooks that were written for Claude Code.
  decision,    ///< Nested, but a refusal is a `decision` at the top.
  snake_case,  ///< Cursor's: at the top, under names of its own.
  block,       ///< Goose's: a refusal, and no context at any time.
};

/// The layout of gitmem's package for a client's own installer.
enum class package_format { none, claude_plugin, codex_plugin, gemini_extension };

/// How a client is told about an MCP server.
enum class mcp_format {
  none,
  plain,  ///< `{command, args, env}`
  typed,  ///< The same with `"type": "stdio"`.
  argv,   ///< `{type: "local", command: [...], environment}`
  toml,   ///< A table with `command`, `args` and `env`.
};

/// All that gitmem knows of one agent's folders and settings. Paths are relative to its `folder`,
/// or start with `~/`, `$apps/` or `$data/` (`$XDG_DATA_HOME`).
struct client {
  std::string_view name;
  std::string_view title;
  std::optional<agent> transcripts;

  /// The settings folder, by which the agent is found. It may start with `~/`, with `$config/`
  /// (`$XDG_CONFIG_HOME`) or with `$apps/` (where desktop programs keep their settings).
  std::string_view folder;
  std::string_view folder_variable;      ///< Moves the folder.
  std::string_view below_variable;       ///< Where the folder is, seen from there.
  std::string_view data_below_variable;  ///< Where its `$data/` folder is, if that moves too.
  /// Empty if it writes its transcripts into the project.
  std::string_view transcript_folder;
  bool has_database = false;  ///< One file holds the sessions of every project.
  /// What it sets in the shells that it starts.
  std::array<std::string_view, 2> shell_variables;

  hook_format hooks = hook_format::none;
  std::string_view hooks_file;
  /// A file that, if it exists, overrides `hooks_file`. Its events stand at the top.
  std::string_view overriding_hooks_file;
  std::string_view project_hooks_file;  ///< Relative to a project.
  std::string_view local_hooks_file;    ///< The same, but not meant to be committed.
  /// The client whose hook settings this one runs, instead of having its own.
  std::string_view hooks_of;
  /// For `hook_format::plugin`: the client whose script it takes, if not its own.
  std::string_view script_of;
  /// The file in which it notes the hooks that a person has approved, if it runs no others.
  std::string_view hook_approvals_file;
  /// The pattern for every tool. Empty where a group without one takes them all.
  std::string_view any_tool = "*";
  /// Its name for each `hook_event`; empty where it has none that gitmem can use.
  std::array<std::string_view, names_of(hook_event{}).size()> events;
  reply_shape reply = reply_shape::nested;
  /// Whether the hook before a tool can add context, and not only refuse.
  bool hears_before_tool = true;
  bool shows_messages = false;      ///< It shows a hook's `systemMessage` to the person.
  bool is_always_attended = false;  ///< No script runs it.
  /// How long after its end-of-turn hook the last reply is on disk.
  std::chrono::milliseconds flush_delay{0};

  package_format package = package_format::none;

  mcp_format mcp = mcp_format::none;
  std::string_view mcp_file;
  std::string_view mcp_key = "mcpServers";
  /// A key of the server's entry and its value, which a new entry needs besides the usual.
  std::array<std::string_view, 2> mcp_option;
  bool reads_jsonc = false;  ///< `mcp_file` may end in `.jsonc` instead.

  /// Where it keeps the tools that need no prompt: a file, and the keys of a list in it. With the
  /// start of our tools' names there. Codex keeps them with the server.
  std::string_view permissions_file;
  std::array<std::string_view, 2> allowed_key;
  std::string_view tool_prefix;

  /// As a provider: its name there, and who then gets the text.
  std::string_view provider;
  std::string_view vendor;

  std::string_view skills;
  std::string_view instructions;  ///< The file that it reads in every project.
  std::string_view
      starts_with_prompt;        ///< The command that opens a session, if a prompt follows it.
  std::string_view after_setup;  ///< What only the user can do.

  std::string_view own_name(hook_event event) const {
    return events.at(static_cast<std::size_t>(event));
  }
  fs::path settings_folder(const environment& env) const;
  fs::path locate(std::string_view path, const environment& env) const;
  /// The row that says where its hooks are set.
  const client& hook_host() const;
  /// If not, the MCP server's instructions carry its opening block.
  bool hears_hooks() const { return reply != reply_shape::block; }
  bool has_hooks() const { return hook_host().hooks != hook_format::none; }
};

std::span<const client> all_clients();
const client* find_client(std::string_view name);
const client& client_of(agent tool);

/// By gitmem's name for it or by the client's own, in any letter case, with or without dashes.
std::optional<hook_event> find_event(const client& caller, std::string_view spelling);

}  // namespace gitmem::config
