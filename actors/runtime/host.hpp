#pragma once

#include <future>

#include <caf/event_based_actor.hpp>

#include "actors/runtime/caf.hpp"

/// Runs an actor system for callers that are no actors.
namespace gitmem::actors::inline runtime {

/// An actor system, and the way to reach its actors from outside. It waits for them when it ends.
class host {
 public:
  explicit host(scheduler kind = scheduler::shared_threads) : system_{configure(settings_, kind)} {}

  caf::actor_system& system() { return system_; }

  template <class Order, class Actor>
  void post(const Actor& to, Order order,
            const std::function<void(const outcome_of<Order>&)>& then) {
    system_.spawn([to, order = pack(std::move(order)), then](caf::event_based_actor* self) {
      send_order<Order>(self, to, order, job_timeout,
                        [then](const auto& outcome) { then(*outcome); });
    });
  }

  template <class Order, class Actor>
  outcome_of<Order> wait_for(const Actor& to, Order order) {
    const auto outcome = std::make_shared<std::promise<outcome_of<Order>>>();
    post(to, std::move(order), [outcome](const auto& value) { outcome->set_value(value); });
    return outcome->get_future().get();
  }

 private:
  caf::actor_system_config settings_;
  caf::actor_system system_;
};

}  // namespace gitmem::actors::inline runtime
