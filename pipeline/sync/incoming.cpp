#include <algorithm>

#include "config/json.hpp"
#include "config/sync_settings.hpp"
#include "pipeline/purge/decide.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/missing_sessions.hpp"
#include "pipeline/sync/steps.hpp"
#include "pipeline/sync/suitability.hpp"
#include "pipeline/sync/unreviewed.hpp"
#include "storage/git/signing.hpp"
#include "storage/os/files.hpp"
#include "storage/os/staging.hpp"
#include "storage/state/kept_sessions.hpp"

namespace gitmem::sync {
namespace {

using storage::file_tree;

/// At first contact the last commit answers for those before it.
result<void> check_signatures(const repo_view& repo, const run& current) {
  if (!current.where.settings.of<config::sync_settings>().require_signed_commits)
    return {};
  strings commits{current.theirs};
  if (!repo.state.merged.empty() && repo.objects.reaches(current.theirs, repo.state.merged)) {
    GITMEM_TRY(commits, repo.objects.commits_after(repo.state.merged, current.theirs));
  }
  return storage::verify_commits(current.repo(), current.where.env, commits);
}

/// After the remote's history was replaced, what it lacks counts as removed only if a purge says
/// so: it may as well have been restored from an old copy. Facts have their own records.
void rebase_on_last_merge(versions<file_tree>& trees, const file_tree& last_merged) {
  const bool has_purged = file_at(trees.theirs, config::layout::purged_sessions) &&
                          file_at(trees.theirs, config::layout::purged_sessions) !=
                              file_at(last_merged, config::layout::purged_sessions);
  for (const auto& path : differing_paths(trees.ours, trees.theirs)) {
    const auto kind = kind_of(path);
    if (kind == file_kind::derived)
      set_file(trees.base, path, file_at(trees.ours, path));
    else if (has_purged && kind != file_kind::facts && kind != file_kind::sidecar)
      set_file(trees.base, path, file_at(last_merged, path));
  }
}

/// Sessions wait in staged files, so that a first pull need not fit into memory.
result<std::vector<operation>> writes_between(const file_tree& before, const file_tree& after,
                                              const repo_view& repo, const run& current) {
  std::vector<operation> operations;
  for (const auto& path : differing_paths(before, after)) {
    if (!after.contains(path)) {
      operations.emplace_back(remove_file{path});
      continue;
    }
    GITMEM_TRY(const auto content, content_at(after, path, repo.objects));
    storage::staged_writer staged{current.repo()};
    GITMEM_CHECK(staged.write(content));
    if (holds_sessions(kind_of(path)))
      GITMEM_CHECK(staged.spill());
    GITMEM_TRY(auto payload, std::move(staged).finish());
    put_file write{path, std::move(payload)};
    // Git would not notice that a session which it does not track has grown meanwhile.
    if (storage::is_live_session(path) && !repo.git.tracks(path)) {
      GITMEM_TRY(write.decided_on, content_at(before, path, repo.objects));
    }
    operations.emplace_back(std::move(write));
  }
  return operations;
}

bool differ_in_summaries(const file_tree& one, const file_tree& other) {
  return std::ranges::any_of(differing_paths(one, other), [](const std::string& path) {
    return kind_of(path) == file_kind::facts || kind_of(path) == file_kind::derived;
  });
}

std::string merge_message(const arrivals& arrived) {
  return format("umx: sync, {} in and {} out", counted(arrived.facts_added, "fact"),
                arrived.facts_removed);
}

result<bool> has_one_commit(const repo_view& repo) {
  GITMEM_TRY(const auto commits, repo.objects.commits_after("", repo.head));
  return commits.size() == 1;
}

bool was_restored(const run& current) {
  return storage::stamp_of(current.repo().root / storage::restored_file).has_value();
}

writes state_update(const storage::sync_state& state, const run& current) {
  if (state == storage::sync_state::read(current.repo(), state.url) && !was_restored(current))
    return {};
  return {
      {current.repo(),
       "umx: sync",
       {put_file{storage::sync_state_file, state.encode()}, remove_file{storage::restored_file}}}};
}

/// A session that is kept out of the commits here may be on the remote from another machine.
result<void> add_kept_sessions(versions<file_tree>& trees, repo_view& repo, const fs::path& root) {
  for (const auto& [path, file] : trees.theirs)
    if (storage::is_live_session(path) && !trees.ours.contains(path) &&
        kind_of(path) == file_kind::session && storage::stamp_of(root / path)) {
      GITMEM_TRY(const auto content, storage::read_file(root / path));
      GITMEM_TRY(trees.ours[path], repo.objects.write(content));
    }
  return {};
}

/// The sessions that the other side has purged since the last merge.
result<strings> purges_between(const file_tree& before, const file_tree& after,
                               const repo_view& repo) {
  GITMEM_TRY(const auto known, content_at(before, config::layout::purged_sessions, repo.objects));
  GITMEM_TRY(const auto all, content_at(after, config::layout::purged_sessions, repo.objects));
  strings ids;
  for (const auto line : lines_of(all))
    if (!contains(known, line))
      add_once(ids, json::parse_or_null(line)["session_id"].text());
  return ids;
}

/// What the remote has lost stays here, and is not pushed back unasked.
result<void> keep_missing_sessions(versions<file_tree>& trees, repo_view& repo) {
  GITMEM_TRY(const auto missing, missing_sessions(trees.base, trees.theirs, repo.objects));
  for (const auto& path : missing) {
    trees.base.erase(path);
    if (trees.ours.contains(path) && !trees.theirs.contains(path))
      repo.state.kept.push_back(path);
  }
  return {};
}

/// A restored repo is merged like a machine that has been offline since its backup was written.
/// What it lacks of the remote's news is not something that it has deleted.
std::string base_of_merge(const repo_view& repo, const run& current) {
  if (was_restored(current)) {
    const std::string synced{
        trim(storage::read_file(current.repo().root / storage::restored_file).value_or(""))};
    return repo.objects.reaches(current.theirs, synced) ? synced : "";
  }
  return current.replaces_remote && repo.objects.reaches(current.theirs, repo.state.merged)
             ? repo.state.merged
             : repo.objects.merge_base(repo.head, current.theirs);
}

result<versions<file_tree>> trees_to_merge(repo_view& repo, const run& current, bool was_replaced) {
  const auto base = base_of_merge(repo, current);
  versions<file_tree> trees;
  GITMEM_TRY(trees.base, repo.objects.files_of(base));
  GITMEM_TRY(trees.ours, repo.objects.files_of(repo.head));
  GITMEM_TRY(trees.theirs, repo.objects.files_of(current.theirs));
  GITMEM_CHECK(add_kept_sessions(trees, repo, current.repo().root));
  if (base.empty())
    GITMEM_CHECK(check_is_memory(trees.theirs, current));
  if (was_replaced) {
    GITMEM_TRY(const auto last_merged, repo.objects.files_of(repo.state.merged));
    rebase_on_last_merge(trees, last_merged);
  }
  GITMEM_CHECK(keep_missing_sessions(trees, repo));
  return trees;
}

}  // namespace

result<writes> merge_remote(run& current) {
  GITMEM_TRY(auto repo, repo_view::open(current));
  const auto& settings = current.where.settings.of<config::sync_settings>();
  current.next = step::inspect;
  const bool has_their_commits = repo.objects.reaches(repo.head, current.theirs);
  if (has_their_commits && (!was_restored(current) || current.theirs.empty())) {
    repo.state.merged = current.theirs;
    return state_update(repo.state, current);
  }
  GITMEM_TRY(const auto edited, repo.git.changed_paths());
  if (!edited.empty() && ++current.setbacks <= 2) {
    current.next = step::commit;
    return writes{};
  }
  GITMEM_CHECK(check_signatures(repo, current));
  const bool was_replaced =
      !current.replaces_remote && !repo.objects.reaches(current.theirs, repo.state.merged);
  GITMEM_TRY(auto trees, trees_to_merge(repo, current, was_replaced));
  GITMEM_TRY(auto checked, check_arrivals(trees, repo.objects, repo.state, current));
  GITMEM_TRY(auto merged, merge_trees(trees, repo.objects,
                                      {current.kind, current.where.now, current.request.prefer,
                                       settings.is_governed()}));
  if (!merged.unmerged.empty()) {
    current.report.paths = std::move(merged.unmerged);
    stop(current, sync_status::unmerged,
         format("both sides changed the same text, so nothing was merged. `git -C {} diff "
                "origin/main -- FILE` shows how they differ. Edit yours as it should be, and run "
                "`gitmem sync --prefer mine`, or take theirs with `--prefer theirs`",
                current.repo().root.string()));
    return writes{};
  }

  GITMEM_TRY(auto proposal, propose_unreviewed(merged.files, trees, repo.objects, current));
  GITMEM_TRY(auto operations, writes_between(trees.ours, merged.files, repo, current));
  append_all(operations, std::move(proposal));
  append_all(operations, std::move(checked.local_writes));
  repo.state.merged = current.theirs;
  operations.emplace_back(put_file{storage::sync_state_file, repo.state.encode()});
  operations.emplace_back(remove_file{storage::restored_file});
  // A new repo has no history to keep, so somebody who may only read can join.
  GITMEM_TRY(const bool is_new,
             trees.base.empty() && !current.replaces_remote ? has_one_commit(repo) : false);
  // Whichever history was given up must not become an ancestor, or it would be pushed again.
  operations.emplace_back(
      record_merge{repo.head, current.replaces_remote || has_their_commits ? "" : current.theirs,
                   was_replaced || is_new});
  current.report.arrived += merged.arrived;
  current.report.arrived += checked.kept_out;
  if (!settings.is_governed() && differ_in_summaries(merged.files, trees.ours) &&
      differ_in_summaries(merged.files, trees.theirs))
    current.next = step::summarise;
  writes changes{{current.repo(), merge_message(merged.arrived), std::move(operations)}};
  GITMEM_TRY(const auto purged, purges_between(trees.ours, merged.files, repo));
  if (!purged.empty() && !is_new) {
    GITMEM_TRY(changes.emplace_back(), purge::follow_purges(purged, current.where));
    if (was_replaced)
      changes.back().operations.emplace_back(drop_unreachable_objects());
  }
  return changes;
}

}  // namespace gitmem::sync
