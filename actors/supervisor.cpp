#include "actors/interfaces/spawn.hpp"
#include "pipeline/schedule/job_board.hpp"

namespace gitmem::actors {
namespace {

/// Those who wait for one job. A job that was sent twice has two.
struct job_clients {
  std::vector<std::pair<progress_sink, reply<job_order>>> members;
  std::stop_source stop;
  std::shared_ptr<const flow_actor> runner;
};

struct supervisor_state {
  static constexpr auto name = "supervisor";

  step_pools pools;
  schedule::job_board board{0};
  std::map<std::string, job_clients> jobs;
  std::shared_ptr<gauge> storage_load = std::make_shared<gauge>("storage");
  /// These two are spawned on first use, and so again after a crash.
  std::shared_ptr<const storage_actor> storage;
  /// By project, and by whether it takes the dreams of turns.
  std::map<std::pair<std::string, bool>, std::shared_ptr<const coordinator_actor>> coordinators;
};
using supervisor_self = self_of<supervisor_actor, supervisor_state>;

actor_handles handles_of(supervisor_self self) {
  auto neighbours = state_of(self).pools.steps;
  neighbours.storage = caf::actor_cast<supervisor_actor>(self);
  neighbours.dreams = caf::actor_cast<supervisor_actor>(self);
  return neighbours;
}

template <class Actor>
const Actor& supervised(supervisor_self self, std::shared_ptr<const Actor>& child, auto spawn) {
  if (!child) {
    child = own(spawn());
    self->monitor(*child);
  }
  return *child;
}

void forget_child(supervisor_state& state, const caf::actor_addr& gone) {
  if (state.storage && *state.storage == gone)
    state.storage.reset();
  std::erase_if(state.coordinators, [&](const auto& entry) { return *entry.second == gone; });
}

void finish(supervisor_state& state, const std::string& id, const answer<job_order>& outcome) {
  state.board.finish(id, *outcome);
  const auto ended = state.jobs.extract(id);
  for (const auto& [report, answer_with] : ended.mapped().members)
    answer_with(outcome);
}

void start_jobs(supervisor_self self) {
  auto& state = state_of(self);
  while (auto work = state.board.start_next()) {
    const auto id = work->id;
    auto& waiting = state.jobs.at(id);
    const auto report = [id, supervisor =
                                 caf::actor_cast<supervisor_actor>(self)](const progress& step) {
      caf::anon_send(supervisor, pack(progress_order{id, step}));
    };
    waiting.runner = own(spawn_flow(self->system(), handles_of(self)));
    send_order<job_order>(self, *waiting.runner,
                          pack(job_order{std::move(*work), {report, waiting.stop.get_token()}}),
                          job_timeout, [self, id](const auto& outcome) {
                            finish(state_of(self), id, outcome);
                            start_jobs(self);
                          });
  }
}

later<job_order> accept(supervisor_self self, const job_order& order) {
  auto& state = state_of(self);
  const reply<job_order> answer_with{self};
  auto promise = answer_with.promised();
  if (const auto* known = state.board.outcome_of(order.work.id))
    answer_with(*known);
  else
    state.jobs[state.board.add(order.work)].members.emplace_back(order.link.report, answer_with);
  start_jobs(self);
  return promise;
}

void cancel(supervisor_state& state, const std::string& wanted) {
  strings unstarted;
  for (auto& [id, waiting] : state.jobs)
    if ((wanted.empty() || id == wanted) && waiting.stop.request_stop() &&
        !state.board.is_running(id))
      unstarted.push_back(id);
  for (const auto& id : unstarted)
    finish(state, id,
           pack(outcome_of<job_order>{fail(errc::cancelled, "cancelled before it began")}));
}

void pass_on(supervisor_state& state, const progress_order& order) {
  state.board.reached(order.job_id, order.reached);
  if (const auto running = state.jobs.find(order.job_id); running != state.jobs.end())
    for (const auto& [report, answer_with] : running->second.members)
      report(order.reached);
}

engine_status status_of(const supervisor_state& state) {
  engine_status status{state.board.activity(), {state.storage_load->read()}};
  for (const auto& load : state.pools.gauges)
    status.actors.push_back(load->read());
  return status;
}

supervisor_actor::behavior_type supervise(supervisor_self self,
                                          const std::shared_ptr<step_pools>& pools,
                                          std::size_t background_jobs) {
  contain_exceptions(self);
  auto& state = state_of(self);
  state.pools = std::move(*pools);
  state.board = schedule::job_board{background_jobs};
  self->set_down_handler([&state](const caf::down_msg& down) { forget_child(state, down.source); });
  return {
      [self](const parcel<job_order>& order) { return accept(self, *order); },
      [&state](const parcel<cancel_order>& order) {
        cancel(state, order->job_id);
        return pack(result<done>{});
      },
      [&state](const parcel<status_order>&) {
        return pack(result<engine_status>{status_of(state)});
      },
      [self, &state](const parcel<progress_order>& order) {
        pass_on(state, *order);
        start_jobs(self);
        return pack(result<done>{});
      },
      [self, &state](const parcel<write_order>& order) {
        const auto spawn = [&] {
          const auto& steps = state.pools.steps;
          return spawn_storage(self->system(), steps.git_commit, steps.index, state.storage_load);
        };
        return self->delegate(supervised(self, state.storage, spawn), order);
      },
      [self, &state](const parcel<dream_order>& order) {
        const auto spawn = [&] { return spawn_coordinator(self->system(), handles_of(self)); };
        return self->delegate(
            supervised(self,
                       state.coordinators[{order->where.project.slug, order->of_turn.has_value()}],
                       spawn),
            order);
      }};
}

}  // namespace

supervisor_actor spawn_supervisor(caf::actor_system& system, step_pools pools,
                                  std::size_t background_jobs) {
  return system.spawn(supervise, std::make_shared<step_pools>(std::move(pools)), background_jobs);
}

}  // namespace gitmem::actors
