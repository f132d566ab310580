#pragma once

#include "actors/interfaces/actors.hpp"
#include "actors/runtime/gauge.hpp"

/// How each actor is started.
namespace gitmem::actors {
inline namespace steps {

// Steps keep no state, so their behaviour is all there is to them.
home_actor::behavior_type home_step(home_actor::pointer self);
capture_actor::behavior_type capture_step(capture_actor::pointer self);
edit_actor::behavior_type edit_step(edit_actor::pointer self);
notes_actor::behavior_type notes_step(notes_actor::pointer self);
code_history_actor::behavior_type code_history_step(code_history_actor::pointer self);
proposals_actor::behavior_type proposals_step(proposals_actor::pointer self);
gather_actor::behavior_type gather_step(gather_actor::pointer self);
extract_actor::behavior_type extract_step(extract_actor::pointer self);
consolidate_actor::behavior_type consolidate_step(consolidate_actor::pointer self);
lint_actor::behavior_type lint_step(lint_actor::pointer self);
prune_actor::behavior_type prune_step(prune_actor::pointer self);
finish_actor::behavior_type finish_step(finish_actor::pointer self);
git_commit_actor::behavior_type git_commit_step(git_commit_actor::pointer self);
sync_actor::behavior_type sync_step(sync_actor::pointer self);
index_actor::behavior_type index_step(index_actor::pointer self);
model_actor::behavior_type model_step(model_actor::pointer self);
embedding_actor::behavior_type embedding_step(embedding_actor::pointer self);

storage_actor spawn_storage(caf::actor_system& system, actor_of<commit_order> git_commit,
                            index_actor index, std::shared_ptr<gauge> load);

/// A pool for each step. They stop when the last copy of this goes.
struct step_pools {
  actor_handles steps;  ///< Without `storage` and `dreams`, which the supervisor provides.
  std::vector<std::shared_ptr<gauge>> gauges;
  std::vector<std::shared_ptr<const void>> owned;
};
step_pools spawn_pools(caf::actor_system& system, scheduler kind, std::size_t workers);

}  // namespace steps

inline namespace flows {

flow_actor spawn_flow(caf::actor_system& system, actor_handles neighbours);
coordinator_actor spawn_coordinator(caf::actor_system& system, actor_handles neighbours);

}  // namespace flows

mcp_actor spawn_mcp(caf::actor_system& system, scheduler kind);
supervisor_actor spawn_supervisor(caf::actor_system& system, step_pools pools,
                                  std::size_t background_jobs);

}  // namespace gitmem::actors
