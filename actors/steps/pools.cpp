#include "actors/interfaces/spawn.hpp"
#include "actors/runtime/pool.hpp"

namespace gitmem::actors::inline steps {
namespace {

class pool_builder {
 public:
  pool_builder(caf::actor_system& system, scheduler kind, step_pools& pools)
      : system_{system}, kind_{kind}, pools_{pools} {}

  template <class... Orders, class Step>
  actor_of<Orders...> add(std::string name, Step step, std::size_t workers) {
    const auto spawn_worker = [&system = system_, kind = kind_, step] {
      return spawn_blocking(system, kind, step);
    };
    const auto& load = pools_.gauges.emplace_back(std::make_shared<gauge>(std::move(name)));
    auto pool = spawn_pool<Orders...>(system_, {spawn_worker, workers, load});
    pools_.owned.push_back(own(pool));
    return pool;
  }

 private:
  caf::actor_system& system_;
  scheduler kind_;
  step_pools& pools_;
};

}  // namespace

step_pools spawn_pools(caf::actor_system& system, scheduler kind, std::size_t workers) {
  // These mostly wait: for the disk, the network, or for a lock that another process holds.
  const auto patient_workers = 4 * workers;
  step_pools pools;
  pool_builder build{system, kind, pools};
  pools.steps = {
      .home = build.add<open_order, projects_order, read_backup_order, restore_settings_order>(
          "home", home_step, workers),
      .capture = build.add<find_order, read_order, hold_order, release_order, capture_order>(
          "capture", capture_step, workers),
      .edit = build.add<edit_order>("edit", edit_step, workers),
      .notes = build.add<note_order>("notes", notes_step, workers),
      .code_history = build.add<code_history_order>("code-history", code_history_step, workers),
      .proposals = build.add<review_order>("proposals", proposals_step, patient_workers),
      .gather = build.add<gather_order>("gather", gather_step, workers),
      .extract = build.add<extract_order>("extract", extract_step, workers),
      .consolidate = build.add<consolidate_order>("consolidate", consolidate_step, workers),
      .lint = build.add<lint_order>("lint", lint_step, workers),
      .prune = build.add<prune_order>("prune", prune_step, workers),
      .finish = build.add<finish_order>("finish", finish_step, workers),
      .git_commit =
          build.add<commit_order, pack_order>("git-commit", git_commit_step, patient_workers),
      .index = build.add<index_order, ingest_order, episodes_order, turns_order>(
          "index", index_step, patient_workers),
      .sync = build.add<plan_sync_order, sync_order>("sync", sync_step, patient_workers),
      .model = build.add<question_order>("model", model_step, patient_workers),
      .embedding = build.add<embed_order>("embedding", embedding_step, patient_workers)};
  return pools;
}

}  // namespace gitmem::actors::inline steps
