#include "actors/flows/flows.hpp"
#include "pipeline/dream/model/embedding.hpp"
#include "pipeline/proposals/modes.hpp"

namespace gitmem::actors::inline flows {
namespace {

/// Without a transcript to go by, the session that has ended is the one that has just grown.
std::optional<any_edit_request> ended_session(const catch_up_request& request,
                                              const capture_report& captured,
                                              const workspace& where) {
  for (const auto& session : captured.sessions)
    if (request.ends_session && session.project == where.project.slug &&
        (request.transcript || session.events > 0))
      return session_end_request{session.session_id};
  return std::nullopt;
}

/// What providers add to background work. It comes last, and a later job makes up for a failure.
task<done> ask_providers(running_job& job) {
  if (!job.work.in_background)
    co_return done{};
  co_await send_new_proposals(job);
  if (const model_request if_due; dream::model::is_wanted(if_due, job.where()) &&
                                  !proposals::leaves_dreams_to_actions(job.where()))
    co_await attempt(carry_out(job, if_due));
  if (const embed_request new_texts{.in_passing = true}; dream::model::keeps_vectors(job.where()))
    co_await attempt(carry_out(job, new_texts));
  co_return done{};
}

}  // namespace

/// One unreadable source must not keep the others from being dreamed, so it is reported last.
task<dream_report> carry_out(running_job& job, const catch_up_request& request) {
  co_await create_repos(job);
  const capture_request transcripts{.tool = request.tool,
                                    .file = request.transcript,
                                    .all = !request.transcript,
                                    .from_hook = true};
  const auto captured = co_await attempt(carry_out(job, transcripts));
  result<any_report> imported;
  if (const any_capture_request notes = import_request{}; !request.tool)
    imported = co_await attempt(decide_and_write(job, notes));
  if (const auto ended = captured ? ended_session(request, *captured, job.where()) : std::nullopt)
    imported = co_await attempt(decide_and_write(job, *ended));
  const dream_request forced{.force = true};
  auto dreamed = co_await carry_out(job, forced);
  for (const auto& other : job.others_grown)
    if (!proposals::leaves_dreams_to_actions(other.second))
      co_await attempt(
          job.via.ask<dream_order>(&actor_handles::dreams, forced, other.second, job.via.link()));
  if (const sync_request both_ways; request.then_syncs)
    co_await carry_out(job, both_ways);
  // What keeps commits from being read is for `doctor` to name, and fails no other work.
  if (const ingest_request new_commits; !request.tool)
    co_await attempt(carry_out(job, new_commits));
  co_await ask_providers(job);
  if (!captured || !imported)
    co_return fail(captured ? imported.error() : captured.error());
  if (!captured->failures.empty())
    co_return fail(errc::invalid, "{}", captured->failures.front());
  co_return dreamed;
}

/// The dream lints and prunes if that is due.
task<dream_report> carry_out(running_job& job, const upkeep_request& /*request*/) {
  const dream_request forced{.force = true};
  auto dreamed = co_await carry_out(job, forced);
  const ingest_request new_commits;
  co_await attempt(carry_out(job, new_commits));
  job.via.reached(job.where(), "archive");
  const any_edit_request old_sessions = archive_request{.if_due = true};
  co_await decide_and_write(job, old_sessions);
  job.via.reached(job.where(), "pack");
  for (const auto& repo : job.opened.repos)
    co_await job.via.ask<pack_order>(&actor_handles::git_commit, repo, job.where().env);
  co_await ask_providers(job);
  co_return dreamed;
}

}  // namespace gitmem::actors::inline flows
