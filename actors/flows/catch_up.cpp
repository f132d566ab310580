#include "actors/flows/flows.hpp"
#include "pipeline/embedding/embedding.hpp"
#include "pipeline/proposals/modes.hpp"

namespace gitmem::actors::inline flows {
namespace {

/// Another project in which the captured sessions had turns.
task<done> learn_in(running_job& job, const workspace& other) {
  co_await attempt(job.via.ask<episodes_order>(&actor_handles::index, other));
  if (const dream_request forced{.force = true}; !proposals::leaves_dreams_to_actions(other))
    co_await attempt(
        job.via.ask<dream_order>(&actor_handles::dreams, forced, other, job.via.link()));
  co_return done{};
}

/// What providers add to background work. It comes last, and a later job makes up for a failure.
task<done> ask_providers(running_job& job) {
  if (!job.work.in_background)
    co_return done{};
  co_await send_new_proposals(job);
  if (const model_request if_due; dream::model::is_wanted(if_due, job.where()) &&
                                  !proposals::leaves_dreams_to_actions(job.where()))
    co_await attempt(carry_out(job, if_due));
  if (const embed_request new_texts{.in_passing = true}; embedding::keeps_vectors(job.where()))
    co_await attempt(carry_out(job, new_texts));
  co_return done{};
}

}  // namespace

/// An unreadable source or a failing dream must not hold up the rest, so it is reported last.
task<dream_report> carry_out(running_job& job, const catch_up_request& request) {
  co_await create_repos(job);
  const capture_request transcripts{.tool = request.tool,
                                    .file = request.transcript,
                                    .all = !request.transcript,
                                    .from_hook = true,
                                    .skips_unchanged = !request.tool && job.work.in_background};
  const auto captured = co_await attempt(carry_out(job, transcripts));
  if (request.tool && captured) {
    auto& grown = job.turn_sessions.emplace();
    for (const auto& each : captured->sessions)
      if (each.events > 0 || request.transcript)
        grown.push_back(each.session_id);
  }
  result<any_report> imported;
  if (const any_capture_request notes = import_request{}; !request.tool)
    imported = co_await attempt(decide_and_write(job, notes));
  const dream_request forced{.force = true};
  auto dreamed = co_await attempt(carry_out(job, forced));
  for (const auto& other : job.others_grown)
    co_await learn_in(job, other.second);
  if (const sync_request both_ways; request.then_syncs)
    co_await carry_out(job, both_ways);
  // What keeps commits from being read is for `doctor` to name, and fails no other work.
  if (const ingest_request new_commits; !request.tool) {
    co_await attempt(carry_out(job, new_commits));
    co_await index_turns(job);
  }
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
  co_await attempt(job.via.ask<episodes_order>(&actor_handles::index, job.where()));
  co_await index_turns(job, storage::turns_effort::checksums);
  job.via.reached(job.where(), "pack");
  for (const auto& repo : job.opened.repos)
    co_await job.via.ask<pack_order>(&actor_handles::git_commit, repo, job.where().env);
  co_await ask_providers(job);
  co_return dreamed;
}

}  // namespace gitmem::actors::inline flows
