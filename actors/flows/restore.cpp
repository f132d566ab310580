#include "actors/flows/flows.hpp"

namespace gitmem::actors::inline flows {
namespace {

task<intake_report> restore_repos(const running_job& job, const edit::backup::home_contents& backup,
                                  const intake_request& request) {
  auto total = backup.left_out;
  for (const auto& place : backup.repos) {
    auto one = request;
    one.folder /= place;
    const auto folder = job.where().home.root / place;
    const auto report = co_await run_part(job, one, folder);
    edit::backup::add_repo(total, report, place, request.dry_run);
  }
  co_return total;
}

}  // namespace

/// Tries every repo first, so that one that is refused leaves all as they were.
task<intake_report> carry_out(running_job& job, const import_backup_request& request) {
  const auto& intake = request.intake;
  std::optional<edit::backup::home_contents> backup;
  if (intake.format == export_format::full)
    backup = co_await job.via.ask<read_backup_order>(&actor_handles::home, intake.folder);
  if (!backup)
    co_return co_await run_part(job, intake);

  auto trial = intake;
  trial.dry_run = true;
  const auto expected = co_await restore_repos(job, *backup, trial);
  if (intake.dry_run)
    co_return expected;
  if (expected.force_required && !intake.force)
    co_return fail(errc::refused, "{} Export that first if you want to keep it, then add --force",
                   join(expected.remarks, " "));

  auto report = co_await restore_repos(job, *backup, intake);
  const config::home source{intake.folder};
  auto closing =
      co_await job.via.ask<restore_settings_order>(&actor_handles::home, source, job.where().home);
  append_all(report.remarks, std::move(closing.remarks));
  report.is_incomplete = report.is_incomplete || closing.is_incomplete;
  co_return report;
}

}  // namespace gitmem::actors::inline flows
