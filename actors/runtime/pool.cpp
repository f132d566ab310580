#include "actors/runtime/pool.hpp"

#include "messages/base/lists.hpp"

namespace gitmem::actors::inline runtime {

void worker_pool::assign(assignment work) {
  waiting_.push_back(std::move(work));
  load_->queued(waiting_.size());
  dispatch();
}

void worker_pool::release(worker free, gauge::clock::time_point began) {
  load_->served(began);
  --busy_;
  if (free)
    idle_.push_back(std::move(free));
  dispatch();
  // A thread keeps its buffers, so only one stays for the next order.
  keep_first(idle_, 1);
}

void worker_pool::dispatch() {
  for (; !waiting_.empty() && busy_ < most_workers_; waiting_.pop_front()) {
    if (idle_.empty())
      idle_.push_back(own(spawn_worker_()));
    ++busy_;
    waiting_.front()(idle_.back());
    idle_.pop_back();
  }
}

}  // namespace gitmem::actors::inline runtime
