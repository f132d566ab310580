#pragma once

#include "actors/interfaces/actors.hpp"
#include "storage/repo/journal.hpp"
#include "storage/state/repo_state.hpp"

/// How a flow sends orders to the other actors.
namespace gitmem::actors::inline flows {

struct flow_state {
  static constexpr auto name = "flow";

  task<done> work;
};
using flow_self = self_of<flow_actor, flow_state>;

/// Sends the orders of one job, each as a task.
class actor_client {
 public:
  actor_client(flow_self self, actor_handles neighbours, job_link link)
      : self_{self}, handles_{std::move(neighbours)}, link_{std::move(link)} {}

  const job_link& link() const { return link_; }
  void reached(const workspace& where, std::string_view step, std::size_t finished = 0,
               std::size_t total = 0) const {
    link_.report({where.project.slug, std::string{step}, finished, total});
  }

  void tell(std::string notice) const { link_.report({.notice = std::move(notice)}); }

  /// Sends the order that is made of `fields`, unless the job has been cancelled by then.
  template <class Order, class Actor, class... Fields>
  task<typename Order::outcome> ask(Actor actor_handles::* neighbour, Fields&&... fields) const {
    return task<typename Order::outcome>{
        [this, neighbour, order = pack(Order{std::forward<Fields>(fields)...})](const auto& then) {
          if (link_.stop.stop_requested())
            return then(fail(errc::cancelled, "cancelled; what was finished is kept"));
          send_order<Order>(self_, handles_.*neighbour, order, job_timeout,
                            [then](const answer<Order>& outcome) { then(*outcome); });
        }};
  }

  task<storage::index_update> refresh(const repo_ref& repo, bool from_scratch = false) const {
    return ask<index_order>(&actor_handles::index,
                            storage::index_order{repo, std::nullopt, from_scratch});
  }

  /// Has storage open the repo, which creates it or finishes its last write.
  task<receipt> touch(const repo_ref& repo) const {
    return ask<write_order>(&actor_handles::storage, changeset{repo});
  }

  task<receipt> write(std::vector<changeset> changes) const {
    receipt last;
    for (auto& each : changes)
      last = co_await ask<write_order>(&actor_handles::storage, std::move(each));
    co_return last;
  }

  /// Decides on fresh indexes of `repos` and writes; if another write came between, it does so
  /// again.
  template <class Report>
  task<Report> decide_and_write(std::vector<repo_ref> repos,
                                std::function<task<decision<Report>>()> decide) const {
    // Every conflict means that another writer got through, so this many never happen by chance.
    constexpr int most_attempts = 50;
    // Without another writer, a conflict is a person's edit or a decision that can never be
    // written.
    constexpr int most_attempts_alone = 3;
    for (int attempts = 1, alone = 0;; ++attempts) {
      const auto before = last_write(repos);
      for (const auto& repo : repos)
        co_await refresh(repo);
      auto decided = co_await attempt(decide());
      // Another process may have created a repo, and not yet its index, since the refresh.
      if (!decided && decided.error().code == errc::damaged && attempts == 1)
        continue;
      if (!decided)
        co_return fail(decided.error());
      const auto written = co_await attempt(write(std::move(decided->changes)));
      alone = !written && before && before == last_write(repos) ? alone + 1 : 0;
      if (!written && (written.error().code != errc::conflict || attempts == most_attempts ||
                       alone == most_attempts_alone))
        co_return fail(written.error());
      if (!written)
        continue;
      if constexpr (std::same_as<Report, dream_report>)
        decided->report.commit = written->commit;
      co_return std::move(decided->report);
    }
  }

 private:
  static std::optional<fs::file_time_type> last_write(const std::vector<repo_ref>& repos) {
    std::optional<fs::file_time_type> last;
    for (const auto& repo : repos)
      last = std::max(last, storage::last_write_to(repo));
    return last;
  }

  flow_self self_;
  actor_handles handles_;
  job_link link_;
};

}  // namespace gitmem::actors::inline flows
