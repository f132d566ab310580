#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "messages/base/time.hpp"
#include "messages/model/cue.hpp"
#include "messages/model/repo.hpp"

/// A fact: its text, its place, its strength and its evidence.
namespace gitmem::inline model {

enum class fact_scope {
  project,
  user,
  tool,
  machine,
  folder,
  file,
  project_private,
  project_secret
};
constexpr auto names_of(fact_scope) {
  return names("project", "user", "tool", "machine", "folder", "file", "project_private",
               "project_secret");
}

/// Whether the topic of a fact of this scope is an encoded path.
constexpr bool is_path_scope(fact_scope scope) {
  return scope == fact_scope::file || scope == fact_scope::folder;
}

/// Drafts and quarantined facts wait for a person, stay out of git and are never said.
enum class fact_shelf { facts, episodic, principles, drafts, quarantine };
constexpr auto names_of(fact_shelf) {
  return names("facts", "episodic", "principles", "drafts", "quarantine");
}

/// Decides the file that holds a fact. None of it is written on the fact's line.
struct fact_place {
  repo_kind repo = repo_kind::project;
  fact_scope scope = fact_scope::project;
  fact_shelf shelf = fact_shelf::facts;
  /// The file's stem: a topic, a tool, a machine or an encoded path.
  std::string topic = "general";
  int part = 1;  ///< A topic goes on in another file when one is full.

  /// The same for all files of one topic.
  fact_place first_part() const { return {repo, scope, shelf, topic}; }
  auto operator<=>(const fact_place&) const = default;
};

enum class fact_kind { rule, fix, command, decision, environment, finding, task, code };
constexpr auto names_of(fact_kind) {
  return names("rule", "fix", "command", "decision", "environment", "finding", "task", "code");
}

enum class verification { self_reported, corroborated, sota_reviewed, human_confirmed };
constexpr auto names_of(verification) {
  return names("self-reported", "corroborated", "sota-reviewed", "human-confirmed");
}

enum class source_type {
  ground_truth_code,
  user_prompt,
  tool_output,
  llm_inference,
  dream_consolidation,
  external_doc
};
constexpr auto names_of(source_type) {
  return names("ground_truth_code", "user_prompt", "tool_output", "llm_inference",
               "dream_consolidation", "external_doc");
}

enum class consolidation { fragile, stable };
constexpr auto names_of(consolidation) {
  return names("fragile", "stable");
}

enum class task_status { open, blocked, resolved, abandoned };
constexpr auto names_of(task_status) {
  return names("open", "blocked", "resolved", "abandoned");
}

namespace strength {
inline constexpr int incidental = 1;
inline constexpr int inferred = 2;
inline constexpr int stated = 3;     ///< A user said it, it was seen to work, or an agent saved it.
inline constexpr int supported = 4;  ///< Read from code, reviewed, or independently corroborated.
inline constexpr int confirmed = 5;  ///< A person saved, confirmed or edited it.
}  // namespace strength

namespace tag {
inline constexpr std::string_view untrusted = "untrusted_source";
inline constexpr std::string_view work_in_progress = "wip";
/// On a draft or something in quarantine, followed by the code of why it waits.
inline constexpr std::string_view reason = "reason:";

std::string for_reason(std::string_view code);
/// The code; empty without such a tag.
std::string reason_among(const strings& tags);
void drop_reason(strings& tags);
}  // namespace tag

/// The longest fact that a dream writes, in characters.
inline constexpr std::size_t longest_fact = 300;

/// Where a fact holds; `*` is everywhere.
struct conditions {
  std::string env = "*";
  std::string os = "*";
  std::string machine = "*";
  std::string branch = "*";

  bool operator==(const conditions&) const = default;
};

struct code_anchor {
  std::string repo;
  std::string path;     ///< Relative to the checkout.
  std::string git_sha;  ///< The file's blob hash, if known.
  std::optional<std::pair<int, int>> line_range;
  std::string snippet;  ///< The text that must still be in the file.

  bool operator==(const code_anchor&) const = default;
};

/// An event that supports a fact.
struct evidence {
  std::string session;
  std::size_t event = 0;  ///< Counted from 0 after the session's `_meta`.
  timestamp time;
  std::string tool;

  bool operator==(const evidence&) const = default;
};

/// When and where a fact was last written. Storage stamps it.
struct revision {
  timestamp time;
  std::string machine;

  auto operator<=>(const revision&) const = default;
};

struct provenance {
  std::string tool = "manual";
  std::string extracted_by = "manual";
  std::string session = "manual";
  strings sessions;  ///< Empty when `session` is the only one.
  std::string pull_request;
  std::string approved_by;
  std::string approval_tier;

  bool operator==(const provenance&) const = default;
};

struct fact {
  std::string id;
  std::string text;
  fact_place place;
  std::optional<fact_kind> kind;

  int strength = strength::stated;
  double confidence = 1.0;
  verification verified = verification::self_reported;
  source_type source = source_type::user_prompt;
  consolidation status = consolidation::fragile;
  std::optional<task_status> task;

  /// Two facts conflict when they give one subject different values. Both are opaque keys.
  std::string subject;
  std::string value;
  conditions applies_to;
  std::optional<code_anchor> anchor;
  triggers cues;
  std::string guard;  ///< A pattern of commands to refuse. Only ever set on request.
  strings tags;

  provenance from;
  std::vector<evidence> support;
  strings corroborating_tools;
  strings corroborating_facts;
  strings conflicts_with;
  std::string supersedes;
  std::string superseded_by;

  timestamp created;
  std::optional<timestamp> expires;
  std::optional<timestamp> last_verified;
  std::optional<revision> revised;
  foreign_keys foreign;

  /// Read from a person's edit of the file, and not yet written back in full.
  bool hand_edited = false;

  bool operator==(const fact&) const = default;
};

/// Not superseded, and neither a draft nor in quarantine.
bool is_active(const fact& item);
bool is_open_task(const fact& item);
bool is_confirmed(const fact& item);
/// Whether the place is kept out of git, so that its text may reach no committed file.
bool is_local(const fact_place& place);
/// The time of the newest evidence or verification, and otherwise of creation.
timestamp last_supported(const fact& item);

/// Gives the fact a person's word.
void confirm(fact& item, timestamp when);

/// Text as a fact line may hold it: one line, and nothing that would be read as metadata.
std::string fact_text(std::string_view text);
/// Equal for exact repeats: ignores letter case, spacing, backticks and the closing stop.
std::string wording_key(std::string_view text);
/// A file stem made of any text.
std::string topic_name(std::string_view text);

/// The topic of a file or folder scope: `app/x.py` is `app---x.py`, and the root `__root__`.
std::string encode_scope_path(std::string_view project_relative);
std::string decode_scope_path(std::string_view topic);

/// For a text that came without a kind: whether it has a word such as "always", "must" or "never".
bool reads_as_a_rule(std::string_view text);

}  // namespace gitmem::inline model
