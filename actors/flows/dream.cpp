#include "actors/flows/flows.hpp"
#include "config/model_settings.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/report/stats.hpp"
#include "pipeline/schedule/dream_plan.hpp"
#include "storage/os/parallel.hpp"

namespace gitmem::actors::inline flows {
namespace {

/// Sessions with the extract pool at once. It bounds memory, and leaves workers for other projects.
constexpr std::size_t extract_credit = 2;

/// More than there are cores, since a dream also waits for the disk.
std::size_t projects_at_once() {
  return 2 + (2 * storage::core_count());
}

task<dream::extract::findings> extract_one(const actor_client& via,
                                           parcel<dream::gather::gathered> dream, std::size_t n,
                                           std::size_t total) {
  via.reached(dream->where, "extract", n, total);
  co_return co_await via.ask<extract_order>(&actor_handles::extract, dream, n);
}

task<std::vector<dream::extract::findings>> extract_all(const actor_client& via,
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

task<decision<dream_report>> run_steps(const actor_client& via, const workspace& where,
                                       schedule::dream_try& current) {
  via.reached(where, "gather");
  const auto dream = co_await via.ask<gather_order>(&actor_handles::gather, current.request, where,
                                                    current.wanted);
  current.inputs = dream->inputs;
  current.leaves_sessions = dream->leaves_sessions;
  if (!dream->skipped.empty()) {
    decision<dream_report> nothing;
    nothing.report.project = where.project.slug;
    nothing.report.skipped = dream->skipped;
    co_return nothing;
  }
  auto found = co_await extract_all(via, dream, current);
  via.reached(where, "consolidate");
  auto decided =
      co_await via.ask<consolidate_order>(&actor_handles::consolidate, dream, std::move(found));
  via.reached(where, "lint");
  auto findings = co_await via.ask<lint_order>(&actor_handles::lint, dream, decided.edits);
  via.reached(where, "prune");
  decided.edits =
      co_await via.ask<prune_order>(&actor_handles::prune, dream, std::move(decided.edits));
  via.reached(where, "commit");
  co_return co_await via.ask<finish_order>(&actor_handles::finish, dream, std::move(decided),
                                           std::move(findings));
}

}  // namespace

task<dream_report> run_dream(const actor_client& via, const dream_order& order) {
  const std::vector repos{order.where.repo(repo_kind::user), order.where.repo()};
  schedule::dream_plan plan{order.request, order.where, order.of_turn};
  while (auto current = plan.next()) {
    const std::function steps = [&] { return run_steps(via, order.where, *current); };
    plan.take(*current, co_await attempt(via.decide_and_write(repos, steps)));
  }
  for (const auto& [input, reason, since] : plan.set_aside())
    via.tell(format("{} is set aside, since the dream fails with it: {}", input.name, reason));
  // Without the records, the next dream finds the same again.
  if (auto records = plan.records())
    co_await attempt(via.write(std::move(*records)));
  if (plan.outcome() && !order.request.dry_run)
    report::count_dream(*plan.outcome(), order.where);
  co_return plan.outcome();
}

task<dream_report> carry_out(running_job& job, const dream_request& request) {
  const auto& where = job.where();
  if (!where.has_project())
    co_return dream_report{.skipped = "this folder is no project"};
  co_await create_repos(job);
  if (!request.dry_run) {
    co_await attempt(release_waiting_turns(job));
    const episodes::update_scope grown{.only = job.turn_sessions};
    co_await attempt(job.via.ask<episodes_order>(&actor_handles::index, where, grown));
  }
  if (!job.asks_for_a_dream() && proposals::leaves_dreams_to_actions(where))
    co_return dream_report{.project = where.project.slug, .skipped = "a workflow dreams"};
  auto dreamed = co_await job.via.ask<dream_order>(&actor_handles::dreams, request, where,
                                                   job.via.link(), job.turn_sessions);
  job.has_proposed = job.has_proposed || (!request.dry_run && proposals::has_outbox(where));
  co_return dreamed;
}

task<model_report> carry_out(running_job& job, const model_request& request) {
  const auto& via = job.via;
  if (!request.dry_run)
    co_await create_repos(job);
  dream::model::model_run run;
  while (!run.is_over) {
    for (const auto& repo : job.opened.repos)
      co_await via.refresh(repo);
    via.reached(job.where(), waiting_for_a_model, run.sessions_read, run.sessions);
    run = co_await via.ask<question_order>(&actor_handles::model, run, request, job.where(),
                                           via.link());
    co_await via.write(std::exchange(run.changes, {}));
  }
  if (const dream_request forced{.force = true}; run.has_advice)
    run.report.dreamed = co_await carry_out(job, forced);
  co_return run.report;
}

task<full_dream_report> carry_out(running_job& job, const full_dream_request& request) {
  full_dream_report report;
  report.built_in = co_await run_part(job, request.dream);
  co_await reopen(job);
  for (const auto& problem : job.where().settings.of<config::model_settings>().ignored)
    job.via.tell("Ignored: " + problem);
  if (!dream::model::is_wanted(request.model, job.where()))
    co_return report;
  auto asked = co_await attempt(run_part(job, request.model));
  if (!asked && asked.error().code == errc::cancelled)
    co_return fail(asked.error());
  report.by_model = asked ? std::move(*asked) : model_report{.problem = asked.error().message};
  co_return report;
}

task<dream_all_report> carry_out(running_job& job, const dream_all_request& request) {
  const auto projects = co_await job.via.ask<projects_order>(&actor_handles::home, job.where());
  std::vector<task<full_dream_report>> dreams;
  dreams.reserve(projects.size());
  for (const auto& slug : projects)
    dreams.push_back(run_part(job, request.each, job.where().home.project_repo(slug).root));
  auto outcomes = co_await attempt_all(std::move(dreams), projects_at_once());
  dream_all_report report;
  for (std::size_t n = 0; n < projects.size(); ++n)
    if (outcomes[n])
      report.projects.push_back({projects[n], std::move(*outcomes[n])});
    else
      report.projects.push_back({.project = projects[n], .failure = outcomes[n].error().message});
  co_return report;
}

task<embed_report> carry_out(running_job& job, const embed_request& request) {
  job.via.reached(job.where(), waiting_for_vectors);
  return job.via.ask<embed_order>(&actor_handles::embedding, request, job.where(), job.via.link());
}

}  // namespace gitmem::actors::inline flows
