#include "pipeline/report/project_summary.hpp"

#include "pipeline/recall/cross_project.hpp"
#include "storage/turns/turn_index.hpp"

namespace gitmem::report {

result<project_summary> summarise_project(const project_ref& project, const workspace& where) {
  GITMEM_TRY(const auto theirs, recall::workspace_of(project.slug, where));
  project_summary summary{project, theirs.settings};
  const auto index = storage::index_reader::open(theirs.repo());
  if (!index)
    return summary;
  for (const auto& file : index->totals()) {
    summary.facts += file.active;
    summary.last_active = std::max(summary.last_active, file.newest);
  }
  for (const auto& item : index->notes()) {
    summary.notes += item.shelf == note_shelf::quarantine ? 0U : 1U;
    summary.last_active = std::max(summary.last_active, item.updated);
  }
  GITMEM_TRY(const auto turns, storage::turn_index::open(theirs.repo()));
  for (const auto& session : turns.sessions()) {
    ++summary.sessions;
    summary.last_active = std::max(summary.last_active, session.started);
  }
  return summary;
}

}  // namespace gitmem::report
