#pragma once

#include "storage/index/memory.hpp"

/// Finds what is wrong with the store. It changes nothing.
namespace gitmem::report {

/// What `doctor --fix` can do about a problem.
enum class remedy { none, protect_home, rebuild, catch_up, refresh_settings, clear_failures };

struct problem {
  std::string area;  ///< An agent's name, or a part of the store.
  std::string message;
  std::string next_step;
  remedy cure = remedy::none;
  bool is_hint = false;  ///< Things work, but could work better.
};
using problems = std::vector<problem>;

enum class schema_state { current, missing, invalid, stale, future };
constexpr auto names_of(schema_state) {
  return names("current", "missing", "invalid", "stale", "future");
}

enum class index_state { current, behind, missing, damaged };
constexpr auto names_of(index_state) {
  return names("current", "behind", "missing", "damaged");
}

struct repo_condition {
  repo_ref repo;
  schema_state schema = schema_state::current;
  std::optional<int> schema_found;
  index_state index = index_state::current;
  bool interrupted = false;  ///< A writer died and left its journal.

  /// Whether the memory can be read without first repairing something.
  bool is_sound() const {
    return schema != schema_state::future && index != index_state::damaged && !interrupted;
  }
};

struct content_condition {
  std::vector<unreadable> unreadable_lines;  ///< With full paths.
  std::size_t quarantined = 0;
  strings orphaned_scopes;  ///< Files and folders that facts belong to, and that are gone.
  strings conventions_issues;
  std::size_t blobs = 0;
  strings unreferenced_blobs;
};

void check_home(const config::home& home, problems& found);
repo_condition check_repo(const repo_ref& repo, problems& found);
result<content_condition> check_content(const storage::memory& memory, const workspace& where,
                                        problems& found);

/// The user's and the project's, as far as they exist.
std::vector<repo_ref> existing_repos(const workspace& where);

inline constexpr auto run_fix = "run `gitmem doctor --fix`";

}  // namespace gitmem::report
