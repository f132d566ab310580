#pragma once

#include <optional>
#include <string_view>

#include "messages/base/environment.hpp"
#include "messages/model/repo.hpp"

/// Where things lie in the home and in a repo.
namespace gitmem::config {

/// The variables of this process that a job may depend on.
environment current_environment();

/// Whether an agent's shell runs this command. It prevents accidents and is no barrier.
/// Returns the agent's name, or nothing for a person.
std::string_view calling_agent(const environment& env);

std::string machine_name();

/// `$XDG_CONFIG_HOME` and `$XDG_DATA_HOME`, or their defaults.
fs::path settings_home(const environment& env);
fs::path data_home(const environment& env);

/// The path from `folder` on, `.` for the folder itself, and nothing if it lies outside. Only the
/// spelling counts.
std::optional<fs::path> path_within(const fs::path& path, const fs::path& folder);

/// A settings file without its BOM; empty if there is none.
std::string read_small_file(const fs::path& path);

/// `$UMX_HOME`, by default `~/.umx`.
struct home {
  fs::path root;

  static home of(const environment& env);

  fs::path config_file() const { return root / "config.yaml"; }
  /// This machine's own: the registry, logs and the daemon's files.
  fs::path state() const { return root / "state"; }
  fs::path registry_file() const { return state() / "projects.jsonl"; }
  /// What `gitmem model get` has prepared.
  fs::path models() const { return state() / "models"; }
  fs::path projects() const { return root / "projects"; }
  repo_ref user_repo() const { return {root / "user", repo_kind::user}; }
  repo_ref project_repo(std::string_view slug) const { return {projects() / slug}; }
};

inline constexpr std::string_view project_marker = ".umx-project";

/// Files inside a memory repo.
namespace layout {
inline constexpr auto conventions = "CONVENTIONS.md";
inline constexpr auto schema_version = "meta/schema_version";
inline constexpr auto memory_index = "meta/MEMORY.md";
inline constexpr auto manifest = "meta/manifest.json";
inline constexpr auto lint_report = "meta/lint-report.md";
inline constexpr auto gaps = "meta/gaps.jsonl";
inline constexpr auto tombstones = "meta/tombstones.jsonl";
/// In a folder of its own, since the format's `.gitignore` hides `meta/*.jsonl`.
inline constexpr auto removals = "meta/ledger/removals.jsonl";
inline constexpr auto purged_sessions = "meta/ledger/purged.jsonl";
inline constexpr auto local_tombstones = "local/tombstones.jsonl";
inline constexpr auto local_removals = "local/removals.jsonl";
inline constexpr auto handover = "local/handover.md";
/// The ids of new facts, one a line, until a hook has told the person.
inline constexpr auto just_learned = "local/just-learned";
/// Only homes of release 1.0 have it. It quotes a session, so a purge deletes it.
inline constexpr auto automatic_handover = "local/handover-automatic.md";
inline constexpr auto index = "local/index.sqlite";
inline constexpr auto journal = "local/journal";
inline constexpr auto recent_jobs = "local/recent-jobs";
inline constexpr auto staging = "local/staging";
inline constexpr auto write_lock = "local/write.lock";
}  // namespace layout

}  // namespace gitmem::config
