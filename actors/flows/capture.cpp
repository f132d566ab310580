#include "actors/flows/flows.hpp"
#include "pipeline/capture/filing.hpp"
#include "pipeline/capture/looks.hpp"
#include "pipeline/capture/waiting_turns.hpp"

namespace gitmem::actors::inline flows {
namespace {

/// Transcripts being read or written at once. Those that wait for storage share a commit, and a
/// turn that ends meanwhile waits for them all.
constexpr std::size_t capture_credit = 96;

/// Each project in which the session has turns reads it for its own.
task<std::vector<captured_session>> capture_one(running_job& job, const capture::transcript& source,
                                                const capture_request& request, std::size_t n,
                                                std::size_t total) {
  std::vector<captured_session> stored;
  std::vector<fs::path> folders{request.all_projects ? source.filed_in : fs::path{}};
  strings seen;
  for (std::size_t next = 0; next < folders.size(); ++next) {
    auto own = job.where();
    bool dry_run = request.dry_run;
    if (!folders[next].empty()) {
      const gitmem::job there{job.work.id, job.work.asked_by, folders[next], job.work.env,
                              capture_request{.dry_run = dry_run, .from_hook = true}};
      own = (co_await job.via.ask<open_order>(&actor_handles::home, there)).where;
    }
    if (contains(seen, project_label(own)))
      continue;
    seen.push_back(project_label(own));
    const bool is_off = !folders[next].empty() && !own.settings.enabled;
    dry_run = dry_run || is_off;
    job.via.reached(own, "capture", n, total);
    const std::vector<repo_ref> reads_no_index;
    const std::function read = [&] {
      return job.via.ask<read_order>(&actor_handles::capture, source, own, dry_run);
    };
    auto reports = co_await job.via.decide_and_write(reads_no_index, read);
    for (auto& report : reports) {
      append_all(folders, std::move(report.also_in));
      if (is_off || report.session_id.empty())
        continue;
      if (report.events > 0 && own.project.slug != job.where().project.slug)
        job.others_grown.try_emplace(own.project.slug, own);
      stored.push_back(std::move(report));
    }
  }
  co_return stored;
}

}  // namespace

task<capture_report> carry_out(running_job& job, const capture_request& request) {
  std::optional<capture::look> look;
  if (request.skips_unchanged)
    look.emplace(job.where(), request.all_projects);
  const auto changed_since = look ? look->changed_since() : std::nullopt;
  auto sources = co_await job.via.ask<find_order>(&actor_handles::capture, request, job.where(),
                                                  changed_since);
  if (auto unfiled = request.all_projects ? capture::take_unfiled(sources) : std::string{};
      !unfiled.empty())
    job.via.tell(std::move(unfiled));
  std::vector<task<std::vector<captured_session>>> reads;
  reads.reserve(sources.size());
  for (const auto& source : sources)
    reads.push_back(capture_one(job, source, request, reads.size(), sources.size()));
  auto outcomes = co_await attempt_all(std::move(reads), capture_credit);

  capture_report report;
  for (auto& outcome : outcomes) {
    if (outcome)
      append_all(report.sessions, std::move(*outcome));
    else if (outcomes.size() == 1 || outcome.error().code == errc::cancelled)
      co_return fail(outcome.error());
    else
      report.failures.push_back(outcome.error().message);
  }
  if (std::vector<changeset> noted;
      look && report.failures.empty() &&
      !contains(report.sessions, true, &captured_session::quarantined)) {
    noted.push_back(look->record());
    co_await attempt(job.via.write(std::move(noted)));
  }
  if (!request.from_hook && !request.dry_run &&
      std::ranges::any_of(report.sessions, &captured_session::events))
    co_await index_turns(job);
  co_return report;
}

task<any_report> hold_turn(running_job& job, const collect_request& turn) {
  auto held = co_await job.via.ask<hold_order>(&actor_handles::capture, turn, job.where());
  for (auto& each : held.changes)
    each.only_once_for = job.work.id;
  co_await job.via.write(std::move(held.changes));
  co_await release_waiting_turns(job);
  co_return held.report;
}

task<std::size_t> release_waiting_turns(running_job& job) {
  if (!capture::has_waiting_turns(job.where()))
    co_return std::size_t{0};
  const std::vector<repo_ref> reads_no_index;
  const std::function release = [&] {
    return job.via.ask<release_order>(&actor_handles::capture, job.where());
  };
  co_return co_await job.via.decide_and_write(reads_no_index, release);
}

task<ingest_report> carry_out(running_job& job, const ingest_request& request) {
  co_await create_repos(job);
  auto report = co_await job.via.ask<ingest_order>(&actor_handles::index, request, job.where(),
                                                   job.via.link());
  if (report.reverts_changed) {
    const any_code_history_request undone = reverts_request{report.dropped_reverts};
    co_await decide_and_write(job, undone);
  }
  co_return report;
}

}  // namespace gitmem::actors::inline flows
