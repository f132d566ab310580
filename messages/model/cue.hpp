#pragma once

#include <optional>
#include <string>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

/// The commands, files and moments at which a fact is said.
namespace gitmem::inline model {

/// What should bring a fact to mind.
struct triggers {
  /// Commands without their wrappers, such as `pytest` or `terraform apply`. One matches a command
  /// that runs the same program and has all its other words.
  strings commands;
  /// Forms that already follow the fact, such as `uv run pytest`, matched on the command as typed.
  strings complies;
  /// Project-relative files, folders or globs.
  strings paths;
  /// Error signatures, as `shell::error_signatures` makes them.
  strings errors;
  /// Telling words of the turn in which the fact came up.
  strings words;
  /// What the fact names and the checkout had: a path, or `path#name` for a script or identifier in
  /// that file. The fact is not said in a checkout that lacks one.
  strings needs;

  bool operator==(const triggers&) const = default;
};

/// The points in an agent's work at which memory may speak.
enum class moment { session_start, prompt, before_tool, after_tool, failure, subagent_start };
constexpr auto names_of(moment) {
  return names("session-start", "prompt", "before-tool", "after-tool", "failure", "subagent-start");
}

/// What an agent is doing right now.
struct cue {
  moment when = moment::prompt;
  std::string client;   ///< The agent's name, such as `codex`.
  std::string session;  ///< The client's own id. Without one, nothing counts as said.
  std::string parent_session;
  bool after_compaction = false;
  std::string prompt;
  std::string tool;
  std::string command;
  strings paths;
  std::string output;  ///< What the tool printed, or its error.
  std::optional<std::size_t> max_tokens;
  std::optional<std::size_t> context_window;
  std::string written;       ///< The text that an edit puts into a file.
  bool is_attended = false;  ///< A person is known to sit at the keyboard.
};

}  // namespace gitmem::inline model
