#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/model/agent.hpp"
#include "messages/model/session.hpp"

/// Requests that take transcripts and other agents' memory in.
namespace gitmem::inline requests {

/// What became of one transcript.
struct captured_session {
  std::string tool;
  std::string project;
  std::string session_id;
  std::string source_session_id;
  fs::path source_file;
  fs::path session_file;
  std::size_t events = 0;         ///< New in this capture.
  std::size_t skipped_lines = 0;  ///< Broken or unknown.
  bool new_session = false;
  bool quarantined = false;
  std::vector<fs::path> also_in;  ///< A folder of each other project in which it has turns.
};

struct capture_report {
  std::vector<captured_session> sessions;
  strings failures;  ///< One message for each transcript that could not be taken.
};

/// Reads agents' transcripts into sessions.
struct capture_request {
  using report = capture_report;

  std::optional<agent> tool;  ///< Without one, every agent.
  std::optional<fs::path> file;
  bool is_database = false;  ///< `file` holds the sessions of every project.
  std::optional<fs::path> source_root;
  std::string source_session_id;
  bool all = false;  ///< Every session of the project, not only the newest.
  bool all_projects = false;
  bool dry_run = false;
  bool from_hook = false;    ///< Nobody chose the project: the agent only happens to be there.
  bool from_entire = false;  ///< Reads the Entire CLI's checkpoints in the project's repository.
  bool skips_unchanged = false;  ///< May leave out, also from its report, what it has read before.

  bool starts_project() const { return !dry_run && !all_projects; }
};

enum class collect_format { automatic, text, jsonl };
constexpr auto names_of(collect_format) {
  return names("auto", "text", "jsonl");
}

struct collect_report {
  captured_session session;
  collect_format format = collect_format::text;
  std::size_t session_count = 0;
};

/// Stores text or events that no reader knows as a session.
struct collect_request {
  using report = collect_report;

  std::string tool;
  std::string input;
  collect_format format = collect_format::automatic;
  event_role role = event_role::assistant;  ///< Of input that names none.
  std::string session_id;
  std::vector<std::pair<std::string, std::string>> meta;
  bool append = false;  ///< Adds to the session instead of replacing it.
  bool dry_run = false;

  static constexpr bool only_appends = true;
  bool starts_project() const { return !dry_run; }
};

struct import_report {
  std::size_t imported = 0;
  std::size_t unchanged = 0;
  std::size_t removed = 0;
  std::size_t quarantined = 0;
  strings sources;
  strings failures;  ///< One message for each file that could not be taken.
};

enum class import_adapter {
  claude_code,
  copilot,
  gemini,
  codex,
  aider,
  generic,
  docs,
  crossmem,
  memoryos,
  git_memory
};
constexpr auto names_of(import_adapter) {
  return names("claude-code", "copilot", "gemini", "codex", "aider", "generic", "docs", "crossmem",
               "memoryos", "git-memory");
}

/// Turns agents' native memory, instruction files and the project's documents into notes.
struct import_request {
  using report = import_report;

  std::optional<import_adapter> adapter;  ///< Without one, all of them.
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

}  // namespace gitmem::inline requests
