#pragma once

#include "messages/requests/edit.hpp"

// Jobs on a store as a whole.
namespace gitmem::inline requests {

/// A repo whose remotes have some of what was purged.
struct pushed_remains {
  fs::path repo;
  strings remotes;
};

struct purge_report {
  std::string session;
  bool session_removed = false;
  std::vector<fact_change> facts;
  std::size_t notes = 0;
  std::size_t files_modified = 0;
  std::vector<pushed_remains> remains;
};

/// Removes a session and all that came from it, from files, indexes, logs and git's objects.
struct purge_request {
  using report = purge_report;

  std::string session;  ///< Its id, or a unique part of it.
  bool dry_run = false;
  bool pushed_too = false;  ///< Also rewrites commits that a remote has.

  static bool starts_project() { return false; }
};

/// The version line of a fact file.
inline constexpr int fact_file_version = 1;

struct changed_files {
  strings paths;  ///< Relative to their repos.
};

/// Gives every fact file its version line.
struct migrate_request {
  using report = changed_files;

  static bool starts_project() { return false; }
};

struct scope_move_report {
  fs::path file;  ///< The fact file of the new path.
  std::size_t facts = 0;
};

/// Makes facts follow a file or folder that was renamed. Each is a path of the project, or a fact
/// file of the memory repo.
struct migrate_scope_request {
  using report = scope_move_report;

  std::string from;
  std::string to;

  static bool starts_project() { return false; }
};

struct secret_request {
  using report = changed_files;

  std::string key;
  std::optional<std::string> value;  ///< Nothing removes the secret.

  static bool starts_project() { return false; }
};

enum class export_format { full, memories };
constexpr auto names_of(export_format) {
  return names("full", "memories");
}

struct intake_report {
  std::size_t files_found = 0;
  strings changed;  ///< Files of the repo for a full backup, and of the folder for memories.
  bool force_required = false;
  strings remarks;             ///< What was passed over, and why.
  bool is_incomplete = false;  ///< The export of a home had not ended.
};

/// Takes in a folder that `export` wrote.
struct intake_request {
  using report = intake_report;

  export_format format = export_format::full;
  fs::path folder;
  bool force = false;
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

/// The same for any export. Of a whole home's, either every repo is restored or none.
struct import_backup_request {
  using report = intake_report;

  intake_request intake;

  static bool starts_project() { return false; }
};

}  // namespace gitmem::inline requests
