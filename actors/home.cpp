#include "storage/repo/home.hpp"

#include "actors/spawn.hpp"
#include "storage/os/files.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::actors {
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

}  // namespace

home_actor::behavior_type home_step(home_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<open_order>& order) {
    return pack(storage::prepare_home(order->work).map(survey));
  }};
}

}  // namespace gitmem::actors
