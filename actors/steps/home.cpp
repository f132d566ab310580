#include "storage/repo/home.hpp"

#include "actors/interfaces/spawn.hpp"
#include "config/access.hpp"
#include "pipeline/schedule/dream_plan.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/home_backup.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::actors::inline steps {
namespace {

open_order::outcome survey(const workspace& where) {
  open_order::outcome opened{where};
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    const auto repo = where.repo(kind);
    if ((kind == repo_kind::project && !where.has_project()) || !storage::is_folder(repo.root))
      continue;
    opened.repos.push_back(repo);
    if (storage::has_pending_journal(repo))
      opened.interrupted.push_back(repo);
  }
  return opened;
}

result<open_order::outcome> open_job(const job& work, const fs::path& asked_from) {
  if (!asked_from.empty() && config::may_be_agent(work.asked_by, work.env))
    GITMEM_CHECK(config::check_agent_may_reach(work.env, asked_from, work.cwd));
  return storage::prepare_home(work).map(survey);
}

result<intake_report> restore_settings(const config::home& backup, const config::home& home) {
  GITMEM_TRY(const bool has_its_settings, storage::restore_settings(backup, home));
  return edit::backup::closing_remarks(backup, home, has_its_settings);
}

}  // namespace

home_actor::behavior_type home_step(home_actor::pointer self) {
  contain_exceptions(self);
  return {
      [](const parcel<open_order>& order) {
        return pack(open_job(order->work, order->asked_from));
      },
      [](const parcel<projects_order>& order) {
        return pack(result<strings>{schedule::projects_to_dream(order->from)});
      },
      [](const parcel<read_backup_order>& order) {
        return pack(outcome_of<read_backup_order>{edit::backup::read_home_backup(order->folder)});
      },
      [](const parcel<restore_settings_order>& order) {
        return pack(restore_settings(order->backup, order->home));
      }};
}

}  // namespace gitmem::actors::inline steps
