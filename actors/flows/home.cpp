#include "actors/flows/flows.hpp"

namespace gitmem::actors::inline flows {

task<home_report> carry_out(running_job& job, const init_request& /*request*/) {
  co_await job.via.touch(job.where().home.user_repo());
  co_return home_report{job.where().home.root};
}

task<home_report> carry_out(running_job& job, const init_project_request& /*request*/) {
  co_await create_repos(job);
  co_return home_report{job.where().repo().root};
}

/// Opening the job has changed the setting.
task<home_report> carry_out(running_job& job, const configure_request& /*request*/) {
  co_return home_report{job.where().home.config_file()};
}

task<index_report> carry_out(running_job& job, const index_request& request) {
  index_report report{job.where().project};
  for (const auto& repo : job.opened.repos) {
    if (request.from_scratch)
      co_await job.via.touch(repo);
    auto update = co_await job.via.refresh(repo, request.from_scratch);
    report.files_read += update.files_read;
    append_all(report.problems, std::move(update.problems));
    if (!request.from_scratch)
      continue;
    update = co_await job.via.ask<turns_order>(&actor_handles::index, repo,
                                               storage::turns_effort::from_scratch);
    report.files_read += update.files_read;
    append_all(report.problems, std::move(update.problems));
  }
  if (const episodes::update_scope all{.afresh = request.from_scratch}; request.with_episodes)
    co_await job.via.ask<episodes_order>(&actor_handles::index, job.where(), all);
  co_return report;
}

task<done> index_turns(running_job& job, storage::turns_effort effort) {
  if (job.where().has_project())
    co_await attempt(job.via.ask<turns_order>(&actor_handles::index, job.where().repo(), effort));
  co_return done{};
}

task<done> create_repos(running_job& job) {
  for (const auto kind : {repo_kind::user, repo_kind::project})
    if (!contains(job.opened.repos, kind, &repo_ref::kind)) {
      co_await job.via.touch(job.where().repo(kind));
      job.opened.repos.push_back(job.where().repo(kind));
    }
  co_return done{};
}

task<done> reopen(running_job& job) {
  job.opened = co_await job.via.ask<open_order>(&actor_handles::home, job.work);
  co_return done{};
}

}  // namespace gitmem::actors::inline flows
