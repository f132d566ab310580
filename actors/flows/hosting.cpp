#include "actors/flows/flows.hpp"
#include "config/sync_settings.hpp"

namespace gitmem::actors::inline flows {
namespace {

void tell_done(const running_job& job, const hosting_report& report) {
  for (const auto& step : report.done)
    job.via.tell(step);
}

task<done> sync_or_fail(const running_job& job, repo_kind repo) {
  const sync_request own_repo{repo == repo_kind::user ? sync_extent::user : sync_extent::project};
  const auto report = co_await run_part(job, own_repo);
  for (const auto& each : report.repos)
    if (each.status != sync_status::synced)
      co_return fail(errc::io, "{}", each.problem);
  co_return done{};
}

task<done> equip(const running_job& job, repo_kind repo) {
  const equip_request lacking{repo};
  tell_done(job, co_await run_part(job, lacking));
  co_return co_await sync_or_fail(job, repo);
}

task<hosting_report> host_user_repo(const running_job& job) {
  const host_request repository{repo_kind::user};
  auto hosted = co_await run_part(job, repository);
  tell_done(job, hosted);
  const connect_request remote{repo_kind::user, hosted.url};
  co_await run_part(job, remote);
  co_await sync_or_fail(job, repo_kind::user);
  co_await equip(job, repo_kind::user);
  co_return hosted;
}

}  // namespace

task<hosting_report> carry_out(running_job& job, const host_user_request& /*request*/) {
  const auto& settings = job.where().settings.of<config::sync_settings>();
  if (!settings.is_governed() || settings.org.empty())
    co_return hosting_report{};
  const auto hosted = co_await attempt(host_user_repo(job));
  if (!hosted)
    job.via.tell(
        format("The home is ready, but not on GitHub: {}. Then run 'gitmem setup-remote --user'.",
               hosted.error().message));
  co_return hosted.value_or(hosting_report{});
}

task<mode_report> carry_out(running_job& job, const finish_hosting_request& request) {
  co_await equip(job, request.repo);
  const auto& settings = job.where().settings.of<config::sync_settings>();
  set_mode_request chosen{request.repo, request.mode};
  if (chosen.mode.empty())
    chosen.mode = name(settings.is_governed() ? settings.mode : config::dream_mode::hybrid);
  co_return co_await carry_out(job, chosen);
}

task<mode_report> carry_out(running_job& job, const set_mode_request& request) {
  const bool is_for_all = request.repo == repo_kind::user;
  const configure_request change{"dream.mode", request.mode,
                                 is_for_all ? "" : job.where().project.slug};
  if (is_for_all || request.mode != name(job.where().settings.of<config::sync_settings>().mode))
    co_await run_part(job, change);
  co_return mode_report{request.mode};
}

}  // namespace gitmem::actors::inline flows
