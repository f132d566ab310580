#include "pipeline/sync/sync.hpp"

#include <algorithm>
#include <thread>

#include "config/sync_settings.hpp"
#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/dream/gather/deletions.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/sync/steps.hpp"
#include "pipeline/sync/suitability.hpp"
#include "storage/git/git_state.hpp"
#include "storage/git/remote.hpp"
#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "storage/repo/home.hpp"
#include "storage/repo/journal.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::sync {
namespace {

using storage::main_branch;

/// Each one means that another machine's push got through.
constexpr int most_setbacks = 12;

bool is_out_of_reach(const error& cause) {
  return cause.code == errc::io || cause.code == errc::timeout;
}

result<writes> stop_for_remote(run& current, const error& cause) {
  stop(current, is_out_of_reach(cause) ? sync_status::offline : sync_status::failed, cause.message);
  return writes{};
}

result<writes> connect_remote(run& current) {
  const auto& where = current.where;
  current.report.url = storage::without_credentials(current.new_url);
  GITMEM_CHECK(facts::require_person(where, "choose where memory is sent"));
  GITMEM_CHECK(storage::check_remote_url(current.new_url));
  if (config::find_checkout(where.cwd, where.env["HOME"]).remote ==
          config::normalise_remote(current.new_url) &&
      where.cwd != current.repo().root)
    return fail(errc::refused,
                "{} is where this project's code is; give memory a repository of its own",
                current.report.url);
  GITMEM_CHECK(check_new_remote(current));
  GITMEM_CHECK(storage::set_origin(current.repo(), current.where.env, current.new_url));
  current.next = step::done;
  return writes{{current.repo(), "umx: connect", {remove_file{storage::sync_state_file}}}};
}

result<writes> link_remote(run& current) {
  GITMEM_CHECK(storage::expect_project(current.where.home, current.expected));
  GITMEM_CHECK(storage::set_origin(current.repo(), current.where.env, current.new_url));
  current.next = step::commit;
  return writes{};
}

/// As in a dream, typed lines get their ids and lose their secrets, and deleted ones a tombstone.
result<std::vector<operation>> edits_written_back(const run& current, const storage::git_repo& git,
                                                  const strings& edited) {
  GITMEM_TRY(const auto memory, storage::memory::open(current.where));
  GITMEM_TRY(
      const auto typed,
      memory.facts({.state = storage::standing::any, .hand_edited = true, .shared_only = true},
                   current.kind));
  GITMEM_TRY(const auto redact, redact::redactor::of(current.where));
  facts::fact_edits edits;
  for (const auto& item : typed) {
    auto after = item;
    after.text = redact(item.text);
    facts::annotate(after);
    edits.revise(item, std::move(after));
  }
  auto operations = edits.operations(current.kind);
  GITMEM_TRY(const auto deleted,
             dream::gather::deleted_by_hand(current.repo(), git, edited, memory));
  for (const auto& id : deleted)
    operations.emplace_back(dream::gather::bury_deleted(id, current.where.now));
  GITMEM_TRY(auto restorations, dream::gather::lines_put_back(current.kind, memory, current.where));
  append_all(operations, std::move(restorations));
  return operations;
}

result<writes> commit_edits(run& current) {
  const auto repo = current.repo();
  current.report.url = storage::without_credentials(storage::origin_of(repo, current.where.env));
  GITMEM_TRY(const auto view, repo_view::open(current));
  current.next = step::fetch;
  writes changes;
  GITMEM_TRY(const auto edited, view.git.changed_paths());
  GITMEM_TRY(auto operations, edits_written_back(current, view.git, edited));
  if (!edited.empty() || !operations.empty()) {
    operations.emplace_back(commit_work_tree{});
    changes.push_back({repo, "umx: edits by hand", std::move(operations)});
    GITMEM_CHECK(proposals::divert(changes, current.where));
  }
  if (current.kind == repo_kind::user && !current.request.pull_only)
    if (auto lines = directory_news(current.where); !lines.empty())
      changes.push_back({repo, "umx: list the remotes of projects", std::move(lines)});
  return changes;
}

result<writes> fetch_remote(run& current) {
  GITMEM_TRY(const auto repo, repo_view::open(current));
  const storage::remote remote{current.repo(), current.where};
  // A fetch would bring back what a rewrite here has removed, so that is asked about first.
  if (!repo.objects.reaches(repo.head, repo.state.merged)) {
    const auto head = remote.head_of(main_branch);
    if (!head)
      return stop_for_remote(current, head.error());
    current.replaces_remote = !repo.objects.reaches(repo.head, *head);
    if (current.replaces_remote && !current.request.forces_push)
      return fail(
          errc::refused,
          "the history here was rewritten, and {0} has the old one. `gitmem sync "
          "--force-push` merges its news and then replaces it; `gitmem setup-remote {1}{0}` "
          "takes the old history back",
          current.report.url, current.kind == repo_kind::user ? "--user " : "");
  }
  const auto fetched = remote.fetch(main_branch);
  if (!fetched && fetched.error().code == errc::conflict && ++current.setbacks < most_setbacks)
    return writes{};
  if (!fetched)
    return stop_for_remote(current, fetched.error());
  current.theirs = *fetched;
  current.next = step::merge;
  return writes{};
}

result<writes> summarise_again(run& current) {
  GITMEM_TRY(const auto memory, storage::memory::open(current.where));
  GITMEM_TRY(auto operations,
             dream::finish::edits_with_summaries({}, current.kind, memory, current.where));
  current.next = step::inspect;
  return writes{{current.repo(), "umx: summarise the merged facts", std::move(operations)}};
}

result<writes> push_outgoing(run& current) {
  constexpr double longest_pause_seconds = 30;
  const auto& settings = current.where.settings.of<config::sync_settings>();
  const storage::remote remote{current.repo(), current.where};
  const auto lease = current.replaces_remote ? std::optional{current.theirs} : std::nullopt;
  auto pushed = remote.push(current.outgoing, main_branch, lease);
  auto pause = settings.push_backoff_base_seconds;
  for (int tries = 1;
       !pushed && pushed.error().code == errc::io && tries < settings.push_max_attempts;
       ++tries, pause *= 2) {
    std::this_thread::sleep_for(
        std::chrono::duration<double>{std::min(pause, longest_pause_seconds)});
    pushed = remote.push(current.outgoing, main_branch, lease);
  }
  if (!pushed && (pushed.error().code != errc::conflict || ++current.setbacks >= most_setbacks))
    return stop_for_remote(current, pushed.error());
  current.report.pushed = pushed.has_value();
  current.next = pushed ? step::record : step::fetch;
  return writes{};
}

bool has_news(const repo_view& repo) {
  using storage::file_tree;
  return repo.objects.files_of(repo.head).value_or(file_tree{}) !=
         repo.objects.files_of(repo.state.merged).value_or(file_tree{});
}

result<writes> conclude_run(run& current) {
  const auto repo = current.repo();
  auto& report = current.report;
  std::vector<operation> operations;
  const auto keep = [&](const char* path, const std::string& content) {
    if (!content.empty())
      operations.emplace_back(put_file{path, content});
    else if (storage::stamp_of(repo.root / path))
      operations.emplace_back(remove_file{path});
  };
  if (!current.request.pull_only) {
    const auto view = repo_view::open(current);
    // What only a person can clear up is not tried again by itself.
    report.queued = (report.status == sync_status::offline ||
                     (report.status == sync_status::failed && !current.outgoing.empty())) &&
                    view && has_news(*view);
    auto queued =
        storage::queued_push::read(repo).value_or(storage::queued_push{current.where.now});
    ++queued.attempts;
    queued.last_error = report.problem;
    keep(storage::push_queue_file, report.queued ? queued.encode() : "");
  }
  if (report.status != sync_status::offline &&
      (!current.request.pull_only || report.status != sync_status::synced))
    keep(storage::sync_problem_file, report.problem);
  current.next = step::done;
  return operations.empty() ? writes{} : writes{{repo, "umx: sync", std::move(operations)}};
}

}  // namespace

result<repo_view> repo_view::open(const run& current) {
  const auto repo = current.repo();
  // A merge puts the state in place before it commits, and in between history looks rewritten.
  GITMEM_TRY(const auto lock, storage::lock_file(repo.root / config::layout::write_lock));
  if (storage::has_pending_journal(repo))
    return fail(errc::conflict, "a write to {} was interrupted; sync again", repo.root.string());
  GITMEM_TRY(const auto git, storage::git_repo::open(repo.root));
  GITMEM_CHECK(storage::check_git_is_finished(repo.root));
  if (!git.is_settled_on(main_branch))
    return fail(errc::refused,
                "{} is not on its branch main; end the hypothesis, or run `git switch main` there",
                repo.root.string());
  return repo_view{git, storage::git_objects{git}, git.head(),
                   storage::sync_state::read(repo, current.report.url)};
}

std::vector<repo_ref> run::indexes() const {
  if (next != step::commit && next != step::summarise)
    return {};
  std::vector repos{where.repo(repo_kind::user)};
  if (kind == repo_kind::project)
    repos.push_back(repo());
  return repos;
}

void stop(run& current, sync_status status, std::string problem) {
  current.report.status = status;
  current.report.problem = std::move(problem);
  current.next = step::finish;
}

result<decision<run>> advance(run current) {
  // In the order of `step`.
  constexpr std::array steps{connect_remote, link_remote,     commit_edits,     fetch_remote,
                             merge_remote,   summarise_again, inspect_outgoing, push_outgoing,
                             record_push,    conclude_run};
  GITMEM_TRY(auto changes, steps.at(static_cast<std::size_t>(current.next))(current));
  return decision<run>{std::move(changes), std::move(current)};
}

run after_failure(run current, const error& cause) {
  const bool is_over = current.next == step::finish || current.next == step::connect;
  stop(current, sync_status::failed, cause.message);
  if (is_over)
    current.next = step::done;
  return current;
}

}  // namespace gitmem::sync
