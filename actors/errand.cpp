#include "actors/liaison.hpp"
#include "actors/spawn.hpp"
#include "actors/sync_flow.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/proposals.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/capture/filing.hpp"
#include "pipeline/capture/waiting_turns.hpp"
#include "pipeline/dream/model/embedding.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/proposals.hpp"

namespace gitmem::actors {
namespace {

/// Transcripts being read or written at once. Those that wait for storage share a commit.
constexpr std::size_t capture_credit = 256;

/// Without a transcript to go by, the session that has ended is the one that has just grown.
std::optional<any_request> ended_session(const catch_up_request& request,
                                         const capture_report& captured, const workspace& where) {
  for (const auto& session : captured.sessions)
    if (request.ends_session && session.project == where.project.slug &&
        (request.transcript || session.events > 0))
      return session_end_request{session.session_id};
  return std::nullopt;
}

struct errand_state {
  static constexpr auto name = "errand";

  task<any_report> work;
};
using errand_self = self_of<job_actor, errand_state>;

/// The orders that each kind of request takes, in their sequence.
class errand {
 public:
  errand(errand_self self, const crew& neighbours, const job_order& order)
      : via_{self, neighbours, order.link}, job_{order.work} {}

  task<any_report> run() {
    opened_ = co_await via_.ask<open_order>(&crew::home, job_);
    for (const auto& repo : opened_.interrupted)
      co_await via_.touch(repo);
    auto work =
        start<init_request, init_project_request, configure_request, index_request, capture_request,
              ingest_request, dream_request, consult_request, embed_request, catch_up_request,
              upkeep_request, connect_request, sync_request, collect_request>();
    auto outcome = co_await attempt(std::move(work));
    has_settled_ = outcome && (job_.request.is<settle_request>() || job_.request.is<l2_request>());
    co_await see_proposals_off();
    if (has_settled_)
      co_await bring_merge_home();
    if (!outcome)
      co_return fail(outcome.error());
    co_return std::move(*outcome);
  }

 private:
  const workspace& where() const { return opened_.where; }
  bool asks_for_a_dream() const {
    return job_.request.is<dream_request>() || job_.request.is<consult_request>();
  }

  /// A request that is not among those with a sequence of their own is for the curate step.
  template <class Request, class... Others>
  task<any_report> start() {
    if (const auto* request = job_.request.as<Request>())
      return carry_out(*request);
    if constexpr (sizeof...(Others) > 0)
      return start<Others...>();
    else
      return curate(job_.request);
  }

  task<any_report> carry_out(const init_request& /*request*/) {
    co_await via_.touch(where().home.user_repo());
    co_return home_report{where().home.root};
  }

  task<any_report> carry_out(const init_project_request& /*request*/) {
    co_await create_repos(opened_);
    co_return home_report{where().repo().root};
  }

  task<any_report> carry_out(const configure_request& /*request*/) {
    co_return home_report{where().home.config_file()};
  }

  task<any_report> carry_out(const index_request& request) {
    index_report report{where().project};
    for (const auto& repo : opened_.repos) {
      if (request.from_scratch)
        co_await via_.touch(repo);
      auto update = co_await via_.refresh(repo, request.from_scratch);
      report.files_read += update.files_read;
      append_all(report.problems, std::move(update.problems));
    }
    co_return report;
  }

  task<any_report> carry_out(const capture_request& request) {
    co_return co_await capture_all(request);
  }

  task<any_report> carry_out(const collect_request& request) {
    if (!job_.in_background)
      co_return co_await curate(job_.request);
    auto held = co_await via_.ask<hold_order>(&crew::capture, request, where());
    for (auto& each : held.changes)
      each.only_once_for = job_.id;
    co_await via_.write(std::move(held.changes));
    co_await release_waiting_turns();
    co_return held.report;
  }

  task<std::size_t> release_waiting_turns() {
    if (!capture::has_waiting_turns(where()))
      co_return std::size_t{0};
    const std::vector<repo_ref> reads_no_index;
    const std::function release = [&] { return via_.ask<release_order>(&crew::capture, where()); };
    co_return co_await via_.settle(reads_no_index, release);
  }

  task<any_report> carry_out(const dream_request& request) {
    if (!where().has_project())
      co_return dream_report{.skipped = "this folder is no project"};
    co_await create_repos(opened_);
    if (!request.dry_run)
      co_await attempt(release_waiting_turns());
    if (!asks_for_a_dream() && proposals::leaves_dreams_to_actions(where()))
      co_return dream_report{.project = where().project.slug, .skipped = "a workflow dreams"};
    auto dreamed = co_await via_.ask<dream_order>(&crew::dreams, request, where(), via_.link());
    has_proposed_ = has_proposed_ || (!request.dry_run && proposals::has_outbox(where()));
    co_return dreamed;
  }

  task<any_report> carry_out(const ingest_request& request) {
    co_await create_repos(opened_);
    auto report = co_await via_.ask<ingest_order>(&crew::index, request, where(), via_.link());
    if (report.reverts_changed) {
      const any_request undone = reverts_request{report.dropped_reverts};
      co_await curate(undone);
    }
    co_return report;
  }

  task<any_report> carry_out(const consult_request& request) {
    if (!request.dry_run)
      co_await create_repos(opened_);
    dream::model::sitting sitting;
    while (!sitting.is_over) {
      for (const auto& repo : opened_.repos)
        co_await via_.refresh(repo);
      via_.reached(where(), waiting_for_a_model);
      sitting =
          co_await via_.ask<question_order>(&crew::model, sitting, request, where(), via_.link());
      co_await via_.write(std::move(sitting.changes));
      sitting.changes.clear();
    }
    if (const dream_request forced{.force = true}; sitting.has_advice) {
      const auto dreamed = co_await carry_out(forced);
      sitting.report.dreamed = *dreamed.as<dream_report>();
    }
    co_return sitting.report;
  }

  task<any_report> carry_out(const embed_request& request) {
    via_.reached(where(), waiting_for_vectors);
    co_return co_await via_.ask<embed_order>(&crew::embedding, request, where(), via_.link());
  }

  /// What providers add to background work. It comes last, and a later job makes up for a failure.
  task<done> ask_providers() {
    if (!job_.in_background)
      co_return done{};
    co_await see_proposals_off();
    if (const consult_request if_due;
        dream::model::is_wanted(if_due, where()) && !proposals::leaves_dreams_to_actions(where()))
      co_await attempt(carry_out(if_due));
    if (const embed_request new_texts{.in_passing = true}; dream::model::keeps_vectors(where()))
      co_await attempt(carry_out(new_texts));
    co_return done{};
  }

  /// One unreadable source must not keep the others from being dreamed, so it is reported last.
  task<any_report> carry_out(const catch_up_request& request) {
    co_await create_repos(opened_);
    const capture_request transcripts{.tool = request.tool,
                                      .file = request.transcript,
                                      .all = !request.transcript,
                                      .from_hook = true};
    const auto captured = co_await attempt(capture_all(transcripts));
    result<any_report> imported;
    if (const any_request notes = import_request{}; !request.tool)
      imported = co_await attempt(curate(notes));
    if (const auto ended = captured ? ended_session(request, *captured, where()) : std::nullopt)
      imported = co_await attempt(curate(*ended));
    const dream_request forced{.force = true};
    auto dreamed = co_await carry_out(forced);
    for (const auto& other : others_grown_)
      if (!proposals::leaves_dreams_to_actions(other.second))
        co_await attempt(via_.ask<dream_order>(&crew::dreams, forced, other.second, via_.link()));
    if (const sync_request both_ways; request.then_syncs)
      co_await carry_out(both_ways);
    // What keeps commits from being read is for `doctor` to name, and fails no other work.
    if (const ingest_request new_commits; !request.tool)
      co_await attempt(carry_out(new_commits));
    co_await ask_providers();
    if (!captured || !imported)
      co_return fail(captured ? imported.error() : captured.error());
    if (!captured->failures.empty())
      co_return fail(errc::invalid, "{}", captured->failures.front());
    co_return dreamed;
  }

  /// The dream lints and prunes if that is due.
  task<any_report> carry_out(const upkeep_request& /*request*/) {
    const dream_request forced{.force = true};
    auto dreamed = co_await carry_out(forced);
    const ingest_request new_commits;
    co_await attempt(carry_out(new_commits));
    via_.reached(where(), "archive");
    const any_request old_sessions = archive_request{.if_due = true};
    co_await curate(old_sessions);
    via_.reached(where(), "pack");
    for (const auto& repo : opened_.repos)
      co_await via_.ask<pack_order>(&crew::git_commit, repo, where().env);
    co_await ask_providers();
    co_return dreamed;
  }

  task<any_report> carry_out(const connect_request& request) {
    auto wanted = sync::connecting(request, where());
    const auto outcome = co_await see_run_through(via_, std::move(wanted));
    if (outcome.status != sync_status::synced)
      co_return fail(errc::refused, "{}", outcome.problem);
    co_return connect_report{outcome.url};
  }

  task<any_report> carry_out(const sync_request& request) {
    auto synced = co_await sync_repos(via_, request, where());
    if (request.extent == sync_extent::all && !request.pull_only) {
      const auto projects =
          co_await via_.ask<plan_sync_order>(&crew::sync, request, repo_kind::project, where());
      const publish_request all_waiting{.with_dream = !job_.in_background,
                                        .tidies = !job_.in_background};
      for (const auto& other : projects)
        if (other.report.project != where().project.slug && proposals::has_outbox(other.where))
          co_await send_proposals(all_waiting, other.where);
    }
    has_proposed_ = has_proposed_ || (!request.pull_only && proposals::has_outbox(where()));
    co_return synced;
  }

  /// The job's write is safe in the outbox by now, so trouble here is told and fails nothing.
  task<done> see_proposals_off() {
    const auto& asked = job_.request;
    const bool person_syncs = asked.is<sync_request>() && !job_.in_background;
    if (asked.is<publish_request>() || !(std::exchange(has_proposed_, false) || has_settled_))
      co_return done{};
    const publish_request wanted{
        .with_dream = asks_for_a_dream() || person_syncs || asked.is<l2_request>(),
        .tidies = has_settled_ || person_syncs};
    co_return co_await send_proposals(wanted, where());
  }

  task<done> send_proposals(const publish_request& wanted, const workspace& from) {
    via_.reached(from, "propose");
    const auto whose =
        from.project.slug == where().project.slug ? std::string{} : from.project.slug + ": ";
    const any_request sending = wanted;
    const auto sent = co_await attempt(curate_in(from, sending));
    if (!sent)
      via_.tell(whose + "The proposals are kept, and not sent: " + sent.error().message);
    else if (const auto* report = sent->as<proposals_report>())
      for (const auto& each : report->proposals)
        via_.tell(whose + proposals::notice_of(each));
    co_return done{};
  }

  task<done> bring_merge_home() {
    const sync_request wanted{.pull_only = !where().settings.of<config::sync_settings>().automatic};
    const auto synced = co_await sync_repos(via_, wanted, where());
    for (const auto& repo : synced.repos)
      if (!repo.problem.empty() && repo.status != sync_status::no_remote)
        via_.tell("It is settled, but this machine is not in sync: " + repo.problem);
    co_return done{};
  }

  task<decision<any_report>> decide_on(const any_request& request, const workspace& place) {
    auto decided = co_await via_.ask<curate_order>(&crew::curate, request, place, job_.id);
    has_proposed_ = has_proposed_ || proposals::proposes(decided.changes);
    co_return decided;
  }

  task<any_report> curate(const any_request& request) { return curate_in(where(), request); }

  task<any_report> curate_in(const workspace& place, const any_request& request) {
    const std::function decide = [&] { return decide_on(request, place); };
    std::vector repos{place.repo(repo_kind::user)};
    if (place.has_project())
      repos.push_back(place.repo());
    co_return co_await via_.settle(repos, decide);
  }

  task<done> create_repos(open_order::outcome& opened) {
    for (const auto kind : {repo_kind::user, repo_kind::project})
      if (std::ranges::find(opened.repos, kind, &repo_ref::kind) == opened.repos.end()) {
        co_await via_.touch(opened.where.repo(kind));
        opened.repos.push_back(opened.where.repo(kind));
      }
    co_return done{};
  }

  task<capture_report> capture_all(const capture_request& request) {
    auto sources = co_await via_.ask<find_order>(&crew::capture, request, where());
    if (auto unfiled = request.all_projects ? capture::take_unfiled(sources) : std::string{};
        !unfiled.empty())
      via_.tell(std::move(unfiled));
    std::vector<task<std::vector<captured_session>>> reads;
    reads.reserve(sources.size());
    for (const auto& source : sources)
      reads.push_back(capture_one(source, request, reads.size(), sources.size()));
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
    co_return report;
  }

  /// Each project in which the session has turns reads it for its own.
  task<std::vector<captured_session>> capture_one(const capture::transcript& source,
                                                  const capture_request& request, std::size_t n,
                                                  std::size_t total) {
    std::vector<captured_session> stored;
    std::vector<fs::path> folders{request.all_projects ? source.filed_in : fs::path{}};
    strings done;
    for (std::size_t next = 0; next < folders.size(); ++next) {
      auto own = where();
      bool dry_run = request.dry_run;
      if (!folders[next].empty()) {
        const job there{job_.id, job_.asked_by, folders[next], job_.env,
                        capture_request{.dry_run = dry_run, .from_hook = true}};
        own = (co_await via_.ask<open_order>(&crew::home, there)).where;
      }
      if (contains(done, project_label(own)))
        continue;
      done.push_back(project_label(own));
      const bool is_off = !folders[next].empty() && !own.settings.enabled;
      dry_run = dry_run || is_off;
      via_.reached(own, "capture", n, total);
      const std::vector<repo_ref> reads_no_index;
      const std::function read = [&] {
        return via_.ask<read_order>(&crew::capture, source, own, dry_run);
      };
      auto reports = co_await via_.settle(reads_no_index, read);
      for (auto& report : reports) {
        append_all(folders, std::move(report.also_in));
        if (is_off || report.session_id.empty())
          continue;
        if (report.events > 0 && own.project.slug != where().project.slug)
          others_grown_.try_emplace(own.project.slug, own);
        stored.push_back(std::move(report));
      }
    }
    co_return stored;
  }

  liaison<errand_self> via_;
  job job_;
  open_order::outcome opened_;
  std::map<std::string, workspace> others_grown_;  ///< By a capture, beside the job's own project.
  bool has_proposed_ = false;
  bool has_settled_ = false;
};

task<any_report> run_errand(errand_self self, crew neighbours, parcel<job_order> order) {
  errand work{self, neighbours, *order};
  co_return co_await work.run();
}

job_actor::behavior_type see_job_through(errand_self self, const crew& neighbours) {
  contain_exceptions(self);
  return {[self, neighbours](const parcel<job_order>& order) {
    const reply<job_order> answer_with{self};
    auto promise = answer_with.promised();
    state_of(self).work = run_errand(self, neighbours, order);
    state_of(self).work.start([self, answer_with](result<any_report> outcome) {
      answer_with(std::move(outcome));
      self->quit();
    });
    return promise;
  }};
}

}  // namespace

job_actor spawn_errand(caf::actor_system& system, crew neighbours) {
  return system.spawn(see_job_through, std::move(neighbours));
}

}  // namespace gitmem::actors
