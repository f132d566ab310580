#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/base/text.hpp"
#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"

/// A captured session and its events, the same for every agent.
namespace gitmem::inline model {

/// Only what a person typed has the role `user`.
enum class event_role { user, assistant, tool_use, tool_result };
constexpr auto names_of(event_role) {
  return names("user", "assistant", "tool_use", "tool_result");
}

/// What a tool call does, whatever its agent calls the tool.
enum class tool_action { other, shell, read, edit, search, web, delegate };
constexpr auto names_of(tool_action) {
  return names("other", "shell", "read", "edit", "search", "web", "delegate");
}

struct event {
  timestamp time;
  event_role role = event_role::assistant;
  /// The words, a result's output, or a call's input (for an edit, as `-old` and `+new` lines).
  std::string content;
  std::string tool;  ///< The agent's own name for the tool that it calls.
  tool_action action = tool_action::other;
  std::string command;  ///< Of a shell call.
  strings paths;        ///< The files that a call reads or edits, as the agent named them.
  std::string call_id;  ///< Pairs a call with its result.
  std::optional<int> exit_code;
  bool failed = false;  ///< The agent reported an error, with or without an exit code.
  bool sidechain = false;
  foreign_keys foreign;

  bool operator==(const event&) const = default;
};

struct session_meta {
  std::string id;
  std::string project;
  std::string tool;
  std::string source;
  std::string machine;
  std::string cwd;  ///< Where the agent ran, against which its paths are read.
  timestamp started;
  foreign_keys foreign;
  /// A script ran the agent, and nobody sat at the keyboard.
  bool headless = false;
  /// It was read from what a team shares, so its words are not known to be the user's.
  bool by_others = false;

  bool operator==(const session_meta&) const = default;
};

struct session {
  session_meta meta;
  std::vector<event> events;
};

/// Where a stored session lies.
struct session_file {
  std::string id;
  std::string path;  ///< Relative to the repo; for an archived session, that of its archive.
  file_stamp stamp;
  bool archived = false;
};

}  // namespace gitmem::inline model
