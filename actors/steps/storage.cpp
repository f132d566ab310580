#include <deque>

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {
namespace {

/// A changeset that fails makes its batch start again, so batches are kept short.
constexpr std::size_t largest_batch = 64;

struct waiting_write {
  parcel<write_order> order;
  reply<write_order> acknowledge;
};
using write_group = std::vector<waiting_write>;

struct storage_state {
  static constexpr auto name = "storage";

  /// A repo has an entry for as long as a batch of it is with git-commit.
  std::map<fs::path, std::deque<waiting_write>> queues;
  actor_of<commit_order> git_commit;
  index_actor index;
  std::shared_ptr<gauge> load;
};
using storage_self = self_of<storage_actor, storage_state>;

void acknowledge(const write_group& writes, const outcome_of<commit_order>& written) {
  for (std::size_t n = 0; n < writes.size(); ++n)
    writes[n].acknowledge(written ? written->receipts.at(n) : fail(written.error()));
}

void index_then_acknowledge(storage_self self, const repo_ref& repo, const write_group& writes,
                            const answer<commit_order>& written) {
  if (!*written)
    return acknowledge(writes, *written);
  // The write is durable whatever becomes of the index, which the next reader would repair.
  send_order<index_order>(self, state_of(self).index,
                          pack(index_order{{repo, (*written)->changed}}), job_timeout,
                          [=](const auto&) { acknowledge(writes, *written); });
}

void send_next_batch(storage_self self, const repo_ref& repo) {
  auto& state = state_of(self);
  auto& queue = state.queues[repo.root];
  if (queue.empty()) {
    state.queues.erase(repo.root);
    return;
  }
  write_group writes;
  storage::batch work{repo};
  for (; !queue.empty() && writes.size() < largest_batch; queue.pop_front()) {
    const auto& order = writes.emplace_back(queue.front()).order;
    work.changesets.emplace_back(order, &order->changes);
  }
  send_order<commit_order>(self, state.git_commit, pack(commit_order{std::move(work)}), job_timeout,
                           [=, began = gauge::clock::now()](const auto& written) {
                             state_of(self).load->served(began);
                             index_then_acknowledge(self, repo, writes, written);
                             send_next_batch(self, repo);
                           });
}

storage_actor::behavior_type order_writes(storage_self self, const storage_state& neighbours) {
  contain_exceptions(self);
  state_of(self) = neighbours;
  return {[self](const parcel<write_order>& order) {
    const reply<write_order> acknowledgement{self};
    const auto [queue, was_idle] = state_of(self).queues.try_emplace(order->changes.repo.root);
    queue->second.push_back({order, acknowledgement});
    state_of(self).load->queued(queue->second.size());
    if (was_idle)
      send_next_batch(self, order->changes.repo);
    return acknowledgement.promised();
  }};
}

}  // namespace

storage_actor spawn_storage(caf::actor_system& system, actor_of<commit_order> git_commit,
                            index_actor index, std::shared_ptr<gauge> load) {
  return system.spawn(order_writes,
                      storage_state{{}, std::move(git_commit), std::move(index), std::move(load)});
}

}  // namespace gitmem::actors::inline steps
