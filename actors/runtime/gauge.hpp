#pragma once

#include <algorithm>
#include <mutex>

#include "messages/model/engine_status.hpp"

/// Measures how busy the actors are.
namespace gitmem::actors::inline runtime {

/// Counts the work of one kind of actor, so that a bottleneck can be seen.
class gauge {
 public:
  using clock = std::chrono::steady_clock;

  explicit gauge(std::string actor) : load_{std::move(actor)} {}

  void queued(std::size_t depth) {
    const std::scoped_lock lock{mutex_};
    load_.deepest_queue = std::max(load_.deepest_queue, depth);
  }
  void served(clock::time_point began) {
    const std::scoped_lock lock{mutex_};
    ++load_.orders;
    load_.busy += std::chrono::duration_cast<std::chrono::microseconds>(clock::now() - began);
  }
  actor_load read() const {
    const std::scoped_lock lock{mutex_};
    return load_;
  }

 private:
  mutable std::mutex mutex_;
  actor_load load_;
};

}  // namespace gitmem::actors::inline runtime
