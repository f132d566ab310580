#include "pipeline/report/store_status.hpp"

#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::report {
namespace {

result<void> add_project(const storage::memory& memory, const repo_ref& repo,
                         store_status& status) {
  GITMEM_TRY(const auto files, memory.totals(repo_kind::project));
  for (const auto& file : files) {
    status.active_facts += file.active;
    if (file.place.shelf != fact_shelf::drafts && file.place.shelf != fact_shelf::quarantine)
      status.facts += file.facts;
  }
  GITMEM_TRY(const auto tombstones, storage::read_tombstones(repo));
  GITMEM_TRY(status.undreamed_sessions, dream::gather::count_undreamed(repo));
  status.sessions = storage::list_sessions(repo).size();
  status.tombstones = tombstones.size();
  status.last_dream = dream::gather::read_dream_times(repo).last_dream;
  status.has_conventions = storage::stamp_of(repo.root / config::layout::conventions).has_value();
  return {};
}

}  // namespace

result<store_status> survey_store(const storage::memory& memory, const workspace& where) {
  store_status status{.slug = where.project.slug, .enabled = where.settings.enabled};
  if (where.has_project())
    GITMEM_CHECK(add_project(memory, where.repo(), status));
  GITMEM_TRY(const auto user_files, memory.totals(repo_kind::user));
  for (const auto& file : user_files)
    status.user_facts += file.active;
  GITMEM_TRY(const auto drafts, edit::waiting_drafts(memory));
  GITMEM_TRY(const auto held, edit::list_quarantine(memory, where));
  GITMEM_TRY(const auto problems, memory.problems());
  GITMEM_TRY(status.health, assess_health(memory, where));
  GITMEM_TRY(status.past, code_history::totals(memory, where));
  status.drafts = drafts.size();
  status.quarantined = held.size();
  status.unreadable_lines = problems.size();
  return status;
}

}  // namespace gitmem::report
