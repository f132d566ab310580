#include <deque>

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline flows {
namespace {

struct coordinator_state {
  static constexpr auto name = "coordinator";

  actor_handles neighbours;
  std::deque<std::pair<parcel<dream_order>, reply<dream_order>>> waiting;
  std::shared_ptr<const flow_actor> current;
};
using coordinator_self = self_of<coordinator_actor, coordinator_state>;

void start_next(coordinator_self self) {
  auto& state = state_of(self);
  state.current = own(spawn_flow(self->system(), state.neighbours));
  send_order<dream_order>(self, *state.current, state.waiting.front().first, job_timeout,
                          [self, &state](const answer<dream_order>& outcome) {
                            state.waiting.front().second(outcome);
                            state.waiting.pop_front();
                            state.current.reset();
                            if (!state.waiting.empty())
                              start_next(self);
                          });
}

coordinator_actor::behavior_type coordinate(coordinator_self self,
                                            const actor_handles& neighbours) {
  contain_exceptions(self);
  state_of(self).neighbours = neighbours;
  return {[self](const parcel<dream_order>& order) {
    const reply<dream_order> answer_with{self};
    auto promise = answer_with.promised();
    state_of(self).waiting.emplace_back(order, answer_with);
    if (state_of(self).waiting.size() == 1)
      start_next(self);
    return promise;
  }};
}

}  // namespace

coordinator_actor spawn_coordinator(caf::actor_system& system, actor_handles neighbours) {
  return system.spawn(coordinate, std::move(neighbours));
}

}  // namespace gitmem::actors::inline flows
