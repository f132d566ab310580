#pragma once

#include "frontends/common/thin/shape.hpp"
#include "messages/requests/store.hpp"
#include "messages/requests/upkeep.hpp"

/// The JSON of work on the store as a whole: purges, backups, migrations and archives.
namespace gitmem::inline common {

struct remains_view : pushed_remains {
  std::string message;
};
GITMEM_SHAPE(remains_view, repo, remotes, message)

struct purge_view : purge_report {
  std::vector<remains_view> explained_remains;
  bool dry_run = false;
};
GITMEM_SHAPE(purge_view, ("session_id", it.session),
             ("fact_ids", json::array(it.facts, std::mem_fn(&fact_change::id))),
             ("remains", it.explained_remains), ("dry_run", true, only_if{it.dry_run}),
             ("session_removed", it.session_removed, only_if{!it.dry_run}),
             (it.dry_run ? "facts_would_remove" : "facts_removed", it.facts.size()),
             (it.dry_run ? "notes_would_remove" : "notes_removed", it.notes),
             ("files_modified", it.files_modified, only_if{!it.dry_run}))

struct export_view {
  fs::path out_dir;
  std::size_t files_copied = 0;
  std::optional<strings> projects;  ///< Of a whole home.
};
GITMEM_SHAPE(export_view, out_dir, files_copied,
             ("projects", it.projects, only_if{it.projects.has_value()}))

GITMEM_SHAPE(report_on<migrate_request>, ("from_version", it.paths.empty() ? fact_file_version : 0),
             ("to_version", fact_file_version), ("applied", !it.paths.empty()),
             ("applied_migrations",
              it.paths.empty() ? strings{} : strings{"fact-file-schema-version"}),
             ("changed_files", it.paths))
GITMEM_SHAPE(migrate_scope_request::report, ("path", it.file), facts)
GITMEM_SHAPE(archive_request::report, ("archived_sessions", it.sessions),
             ("archived_months", it.months.size()))

}  // namespace gitmem::inline common
