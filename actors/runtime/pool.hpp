#pragma once

#include <deque>

#include "actors/runtime/caf.hpp"
#include "actors/runtime/gauge.hpp"

/// Several workers behind one typed interface.
namespace gitmem::actors::inline runtime {

/// Hands out workers, one order each at a time, and spawns them as they are needed. One that has
/// crashed or hangs is stopped, and the next order gets a new one.
class worker_pool {
 public:
  using worker = std::shared_ptr<const caf::actor>;
  using assignment = std::function<void(const worker&)>;

  worker_pool(std::function<caf::actor()> spawn_worker, std::size_t most_workers,
              std::shared_ptr<gauge> load)
      : spawn_worker_{std::move(spawn_worker)},
        most_workers_{most_workers},
        load_{std::move(load)} {}

  void assign(assignment work);
  /// Without a worker, the one that had the order is stopped.
  void release(worker free, gauge::clock::time_point began);

 private:
  void dispatch();

  std::function<caf::actor()> spawn_worker_;
  std::size_t most_workers_;
  std::shared_ptr<gauge> load_;
  std::vector<worker> idle_;
  std::size_t busy_ = 0;
  std::deque<assignment> waiting_;
};

template <class Order, class Self>
auto pass_to_worker(Self* self, const std::shared_ptr<worker_pool>& workers) {
  return [self, workers](const parcel<Order>& order) {
    const reply<Order> answer_with{self};
    workers->assign([=, pool = workers.get()](const worker_pool::worker& chosen) {
      const auto began = gauge::clock::now();
      send_order<Order>(self, caf::actor_cast<actor_of<Order>>(*chosen), order, step_timeout,
                        [=](const answer<Order>& outcome) {
                          const bool lost = !*outcome && (outcome->error().code == errc::crashed ||
                                                          outcome->error().code == errc::timeout);
                          answer_with(outcome);
                          pool->release(lost ? nullptr : chosen, began);
                        });
    });
    return answer_with.promised();
  };
}

/// An actor with its workers' interface.
template <class... Orders>
actor_of<Orders...> spawn_pool(caf::actor_system& system, worker_pool workers) {
  using pool_actor = actor_of<Orders...>;
  return system.spawn([shared = std::make_shared<worker_pool>(std::move(workers))](
                          typename pool_actor::pointer self) -> typename pool_actor::behavior_type {
    contain_exceptions(self);
    return {pass_to_worker<Orders>(self, shared)...};
  });
}

}  // namespace gitmem::actors::inline runtime
