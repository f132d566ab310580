#include "pipeline/recall/project_summary.hpp"

#include "pipeline/recall/cross_project.hpp"

namespace gitmem::recall {

result<project_summary> summarise_project(const project_ref& project, const workspace& where) {
  GITMEM_TRY(const auto theirs, workspace_of(project.slug, where));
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
  for (const auto& session : index->sessions()) {
    ++summary.sessions;
    summary.last_active = std::max(summary.last_active, session.started);
  }
  return summary;
}

}  // namespace gitmem::recall
