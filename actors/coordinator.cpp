#include <deque>

#include "actors/liaison.hpp"
#include "actors/spawn.hpp"
#include "pipeline/report/stats.hpp"
#include "pipeline/schedule/dream_plan.hpp"

namespace gitmem::actors {
namespace {

/// Sessions with the extract pool at once. It bounds memory, and leaves workers for other projects.
constexpr std::size_t extract_credit = 2;

struct coordinator_state {
  static constexpr auto name = "coordinator";

  crew neighbours;
  std::deque<std::pair<parcel<dream_order>, reply<dream_order>>> waiting;
  task<dream_report> current;
};
using coordinator_self = self_of<coordinator_actor, coordinator_state>;
using dreamer = liaison<coordinator_self>;

task<dream::extract::findings> extract_one(const dreamer& via,
                                           parcel<dream::gather::gathered> dream, std::size_t n,
                                           std::size_t total) {
  via.reached(dream->where, "extract", n, total);
  co_return co_await via.ask<extract_order>(&crew::extract, dream, n);
}

task<std::vector<dream::extract::findings>> extract_all(const dreamer& via,
                                                        parcel<dream::gather::gathered> dream,
                                                        schedule::dream_try& current) {
  const auto total = dream->sessions.size() + dream->loose_sessions.size();
  std::vector<task<dream::extract::findings>> sessions;
  sessions.reserve(total);
  for (std::size_t n = 0; n < total; ++n)
    sessions.push_back(extract_one(via, dream, n, total));
  auto outcomes = co_await attempt_all(std::move(sessions), extract_credit);
  for (std::size_t n = 0; n < dream->sessions.size(); ++n)
    if (!outcomes[n] && outcomes[n].error().code != errc::cancelled)
      current.unreadable.emplace(dream->sessions[n].id, outcomes[n].error());
  std::vector<dream::extract::findings> found;
  for (auto& outcome : outcomes) {
    if (!outcome)
      co_return fail(outcome.error());
    found.push_back(std::move(*outcome));
  }
  co_return found;
}

task<decision<dream_report>> run_steps(const dreamer& via, const workspace& where,
                                       schedule::dream_try& current) {
  via.reached(where, "gather");
  const auto dream =
      co_await via.ask<gather_order>(&crew::gather, current.request, where, current.wanted);
  current.inputs = dream->inputs;
  if (!dream->skipped.empty()) {
    decision<dream_report> nothing;
    nothing.report.project = where.project.slug;
    nothing.report.skipped = dream->skipped;
    co_return nothing;
  }
  auto found = co_await extract_all(via, dream, current);
  via.reached(where, "consolidate");
  auto decided = co_await via.ask<consolidate_order>(&crew::consolidate, dream, std::move(found));
  via.reached(where, "lint");
  auto findings = co_await via.ask<lint_order>(&crew::lint, dream, decided.edits);
  via.reached(where, "prune");
  decided.edits = co_await via.ask<prune_order>(&crew::prune, dream, std::move(decided.edits));
  via.reached(where, "commit");
  co_return co_await via.ask<conclude_order>(&crew::conclude, dream, std::move(decided),
                                             std::move(findings));
}

task<dream_report> run_dream(coordinator_self self, parcel<dream_order> order) {
  const dreamer via{self, state_of(self).neighbours, order->link};
  const std::vector repos{order->where.repo(repo_kind::user), order->where.repo()};
  schedule::dream_plan plan{order->request, order->where};
  while (auto current = plan.next()) {
    const std::function steps = [&] { return run_steps(via, order->where, *current); };
    plan.take(*current, co_await attempt(via.settle(repos, steps)));
  }
  for (const auto& [input, reason, since] : plan.set_aside())
    via.tell(format("{} is set aside, since the dream fails with it: {}", input.name, reason));
  // Without the records, the next dream finds the same again.
  if (auto records = plan.records())
    co_await attempt(via.write(std::move(*records)));
  if (plan.outcome() && !order->request.dry_run)
    report::count_dream(*plan.outcome(), order->where);
  co_return plan.outcome();
}

void start_next(coordinator_self self) {
  auto& state = state_of(self);
  state.current = run_dream(self, state.waiting.front().first);
  state.current.start([self, &state](result<dream_report> outcome) {
    state.waiting.front().second(std::move(outcome));
    state.waiting.pop_front();
    state.current = {};
    if (!state.waiting.empty())
      start_next(self);
  });
}

coordinator_actor::behavior_type coordinate(coordinator_self self, const crew& neighbours) {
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

coordinator_actor spawn_coordinator(caf::actor_system& system, crew neighbours) {
  return system.spawn(coordinate, std::move(neighbours));
}

}  // namespace gitmem::actors
