#include "actors/flows/flows.hpp"
#include "pipeline/proposals/divert.hpp"

namespace gitmem::actors::inline flows {
namespace {

/// Takes one repo through the steps of its sync, and has what they decide written.
task<repo_sync> sync_repo(const actor_client& via, sync::run current) {
  if (current.next == sync::step::done)
    co_return current.report;
  const std::function advance = [&] { return via.ask<sync_order>(&actor_handles::sync, current); };
  if (const auto opened = co_await attempt(via.touch(current.repo())); !opened)
    current = sync::after_failure(std::move(current), opened.error());
  while (current.next != sync::step::done) {
    via.link().report({current.report.project.empty() ? "user" : current.report.project,
                       std::string{name(current.next)}});
    auto moved = co_await attempt(via.decide_and_write(current.indexes(), advance));
    if (!moved && moved.error().code == errc::cancelled)
      co_return fail(moved.error());
    current = moved ? std::move(*moved) : sync::after_failure(std::move(current), moved.error());
  }
  co_return current.report;
}

}  // namespace

task<sync_report> sync_repos(const actor_client& via, sync_request request, workspace where) {
  constexpr std::size_t repos_at_once = 4;
  sync_report report;
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    auto runs = co_await via.ask<plan_sync_order>(&actor_handles::sync, request, kind, where);
    std::vector<task<repo_sync>> syncs;
    syncs.reserve(runs.size());
    for (auto& planned : runs)
      syncs.push_back(sync_repo(via, std::move(planned)));
    auto outcomes = co_await attempt_all(std::move(syncs), repos_at_once);
    for (auto& outcome : outcomes) {
      if (!outcome)
        co_return fail(outcome.error());
      report.repos.push_back(std::move(*outcome));
    }
  }
  co_return report;
}

task<connect_report> carry_out(running_job& job, const connect_request& request) {
  auto wanted = sync::connecting(request, job.where());
  const auto outcome = co_await sync_repo(job.via, std::move(wanted));
  if (outcome.status != sync_status::synced)
    co_return fail(errc::refused, "{}", outcome.problem);
  co_return connect_report{outcome.url};
}

task<sync_report> carry_out(running_job& job, const sync_request& request) {
  auto synced = co_await sync_repos(job.via, request, job.where());
  if (request.extent == sync_extent::all && !request.pull_only) {
    const auto projects = co_await job.via.ask<plan_sync_order>(&actor_handles::sync, request,
                                                                repo_kind::project, job.where());
    const publish_request all_waiting{.with_dream = !job.work.in_background,
                                      .tidies = !job.work.in_background};
    for (const auto& other : projects)
      if (other.report.project != job.where().project.slug && proposals::has_outbox(other.where))
        co_await send_proposals(job, all_waiting, other.where);
  }
  job.has_proposed = job.has_proposed || (!request.pull_only && proposals::has_outbox(job.where()));
  co_return synced;
}

}  // namespace gitmem::actors::inline flows
