#pragma once

#include "frontends/common/thin/shape.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/notes.hpp"

/// The JSON of what was captured or imported.
namespace gitmem::inline common {

struct captured_view : captured_session {
  bool dry_run = false;
};
GITMEM_SHAPE(captured_view, tool, project, ("umx_session_id", or_null(it.session_id)),
             ("source_session_id", or_null(it.source_session_id)),
             ("source_file", or_null(it.source_file.native())), ("events_imported", it.events),
             skipped_lines, new_session, quarantined, ("dry_run", true, only_if{it.dry_run}),
             ("session_file", or_null(it.session_file.native()), only_if{!it.dry_run}))

struct collected_view : collect_report {
  std::optional<fs::path> source_file;
  bool dry_run = false;
};
GITMEM_SHAPE(collected_view, ("tool", it.session.tool), ("input_format", it.format),
             ("umx_session_id", it.session.session_id), ("events_imported", it.session.events),
             ("new_session", it.session.new_session), session_count,
             ("quarantined", it.session.quarantined),
             ("source_file", it.source_file, only_if{it.source_file.has_value()}),
             ("dry_run", true, only_if{it.dry_run}))

GITMEM_SHAPE(report_on<import_request>,
             (it.asked.dry_run ? "facts_found" : "imported", it.imported), unchanged, removed,
             quarantined, sources, ("dry_run", true, only_if{it.asked.dry_run}))

/// The same, as MCP's `maintain_memory` tells it.
struct refresh_view : import_report {
  bool dry_run = false;
};
GITMEM_SHAPE(refresh_view, ("ok", it.failures.empty()), dry_run, imported, unchanged, removed,
             quarantined, failures)

GITMEM_SHAPE(import_store_report, facts, notes, unchanged, quarantined)

/// What another memory tool's store held for one project.
struct imported_part {
  std::string project;  ///< Empty for the user.
  import_store_report report;
};
GITMEM_SHAPE(imported_part, ("project", or_null(it.project)), (it.report))

struct imported_store_view {
  import_store_report sum;
  fs::path source;
  const std::vector<imported_part>& projects;
  strings failures;
  bool dry_run = false;
};
GITMEM_SHAPE(imported_store_view,
             (it.dry_run ? "facts_found" : "imported", it.sum.facts + it.sum.notes), (it.sum),
             ("sources", strings{it.source}), projects, failures, dry_run)

struct bridge_import_view {
  bool dry_run = false;
  std::size_t imported = 0;
};
GITMEM_SHAPE(bridge_import_view, dry_run, imported)

}  // namespace gitmem::inline common
