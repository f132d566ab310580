#include "actors/flows/flows.hpp"
#include "config/sync_settings.hpp"
#include "pipeline/proposals/review/listing.hpp"

namespace gitmem::actors::inline flows {

task<done> send_new_proposals(running_job& job) {
  const auto& asked = job.work.request;
  if (asked.is<publish_request>() || !std::exchange(job.has_proposed, false))
    co_return done{};
  const bool person_syncs = asked.is<sync_request>() && !job.work.in_background;
  const publish_request wanted{
      .with_dream = job.asks_for_a_dream() || person_syncs || asked.is<l2_request>(),
      .tidies = person_syncs};
  co_return co_await send_proposals(job, wanted, job.where());
}

task<done> send_proposals(running_job& job, const publish_request& wanted, const workspace& from) {
  job.via.reached(from, "propose");
  const auto whose =
      from.project.slug == job.where().project.slug ? std::string{} : from.project.slug + ": ";
  const any_review_request sending = wanted;
  const auto sent = co_await attempt(decide_and_write(job, sending, from));
  if (!sent)
    job.via.tell(whose + "The proposals are kept, and not sent: " + sent.error().message);
  else if (const auto* report = sent->as<proposals_report>())
    for (const auto& each : report->proposals)
      job.via.tell(whose + proposals::review::notice_of(each));
  co_return done{};
}

task<done> follow_review(running_job& job) {
  const auto& where = job.where();
  const publish_request rest{.with_dream = job.work.request.is<l2_request>(), .tidies = true};
  co_await send_proposals(job, rest, where);
  const sync_request wanted{.pull_only = !where.settings.of<config::sync_settings>().automatic};
  const auto synced = co_await sync_repos(job.via, wanted, where);
  for (const auto& repo : synced.repos)
    if (!repo.problem.empty() && repo.status != sync_status::no_remote)
      job.via.tell("It is settled, but this machine is not in sync: " + repo.problem);
  co_return done{};
}

}  // namespace gitmem::actors::inline flows
