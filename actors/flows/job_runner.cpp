#include "actors/flows/flows.hpp"
#include "actors/interfaces/spawn.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/schedule/job_board.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/git/packing.hpp"

namespace gitmem::actors::inline flows {
namespace {

using decider = std::function<task<decision<any_report>>()>;

task<decision<any_report>> noting_proposals(running_job& job, const decider& decide) {
  auto decided = co_await decide();
  job.has_proposed = job.has_proposed || proposals::proposes(decided.changes);
  co_return decided;
}

template <class Family, class Actor>
task<any_report> decide_with(Actor actor_handles::* actor, running_job& job, Family request,
                             const workspace& where) {
  std::vector repos{where.repo(repo_kind::user)};
  if (where.has_project())
    repos.push_back(where.repo());
  const decider decide = [actor, &job, request = std::move(request), &where] {
    return job.via.ask<decide_order<Family>>(actor, request, where, job.work.id);
  };
  return job.via.decide_and_write(
      std::move(repos), decider{[&job, decide] { return noting_proposals(job, decide); }});
}

template <class Report>
any_report as_any(Report report) {
  return report;
}

task<any_report> start_flow(running_job& job, const any_flow_request& family) {
  return family.visit([&]<class Request>(const Request& request) {
    return converted(carry_out(job, request), as_any<typename Request::report>);
  });
}

task<any_report> start(running_job& job) {
  const auto& request = job.work.request;
  if (const auto* turn = request.as<collect_request>(); turn != nullptr && job.work.in_background)
    return hold_turn(job, *turn);
  return std::visit(
      overloaded{[&](const any_flow_request& family) { return start_flow(job, family); },
                 [&](const any_review_request& family) {
                   return decide_and_write(job, family, job.where());
                 },
                 [&](const auto& family) { return decide_and_write(job, family); }},
      request.family());
}

task<any_report> run(const actor_client& via, const job_order& order) {
  return run_job(via, order.work);
}

task<dream_report> run(const actor_client& via, const dream_order& order) {
  return run_dream(via, order);
}

template <class Order>
task<done> run_and_answer(actor_client via, parcel<Order> order, reply<Order> answer_with) {
  answer_with(co_await attempt(run(via, *order)));
  co_return done{};
}

template <class Order>
auto take_order(flow_self self, const actor_handles& neighbours) {
  return [self, neighbours](const parcel<Order>& order) {
    const reply<Order> answer_with{self};
    auto promise = answer_with.promised();
    state_of(self).work = run_and_answer({self, neighbours, order->link}, order, answer_with);
    state_of(self).work.start([self](const result<done>&) { self->quit(); });
    return promise;
  };
}

flow_actor::behavior_type run_one_order(flow_self self, const actor_handles& neighbours) {
  contain_exceptions(self);
  return {take_order<job_order>(self, neighbours), take_order<dream_order>(self, neighbours)};
}

}  // namespace

task<any_report> decide_and_write(running_job& job, any_edit_request request) {
  return decide_with(&actor_handles::edit, job, std::move(request), job.where());
}

task<any_report> decide_and_write(running_job& job, any_note_request request) {
  return decide_with(&actor_handles::notes, job, std::move(request), job.where());
}

task<any_report> decide_and_write(running_job& job, any_capture_request request) {
  return decide_with(&actor_handles::capture, job, std::move(request), job.where());
}

task<any_report> decide_and_write(running_job& job, any_code_history_request request) {
  return decide_with(&actor_handles::code_history, job, std::move(request), job.where());
}

task<any_report> decide_and_write(running_job& job, any_review_request request,
                                  const workspace& where) {
  return decide_with(&actor_handles::proposals, job, std::move(request), where);
}

task<any_report> run_job(const actor_client& via, job work, fs::path asked_from) {
  running_job job{via, std::move(work)};
  job.opened = co_await via.ask<open_order>(&actor_handles::home, job.work, asked_from);
  for (const auto& repo : job.opened.interrupted)
    co_await via.touch(repo);
  auto outcome = co_await attempt(start(job));
  // A purge, also one that a sync has brought, leaves the indexes of sessions to be scrubbed.
  if (job.where().has_project() &&
      storage::stamp_of(job.where().repo().root / storage::episodes_scrub_flag)) {
    co_await index_turns(job);
    co_await attempt(via.ask<episodes_order>(&actor_handles::index, job.where()));
  }
  if (outcome && (job.work.request.is<settle_request>() || job.work.request.is<l2_request>()))
    co_await follow_review(job);
  else
    co_await send_new_proposals(job);
  // The next turn would wait for it, and what is loose may be a whole backlog.
  for (const auto& repo : job.opened.repos)
    if (!schedule::is_end_of_turn(job.work) && storage::has_many_loose_objects(repo))
      co_await attempt(via.ask<pack_order>(&actor_handles::git_commit, repo, job.where().env));
  co_return outcome;
}

flow_actor spawn_flow(caf::actor_system& system, actor_handles neighbours) {
  return system.spawn(run_one_order, std::move(neighbours));
}

}  // namespace gitmem::actors::inline flows
