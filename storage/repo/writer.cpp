#include "storage/repo/writer.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "config/paths.hpp"
#include "config/schema.hpp"
#include "messages/base/lists.hpp"
#include "storage/git/git_locks.hpp"
#include "storage/git/git_state.hpp"
#include "storage/git/history.hpp"
#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/staging.hpp"
#include "storage/repo/transaction.hpp"
#include "storage/state/kept_sessions.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::storage::inline repo {
namespace {

namespace layout = config::layout;

/// Git's folder is made aside and renamed, so that a kill leaves none of it or all.
result<git_repo> open_or_create(const repo_ref& repo) {
  std::error_code problem;
  if (!fs::exists(repo.root / ".git", problem)) {
    const auto aside = repo.root / layout::staging / "new-repo";
    fs::remove_all(aside, problem);
    GITMEM_CHECK(git_repo::create(aside));
    for (const auto* folder : {"facts/topics", "sessions", "procedures", "skills"})
      GITMEM_CHECK(make_folders(repo.root / folder));
    if (::rename((aside / ".git").c_str(), (repo.root / ".git").c_str()) != 0)
      return system_failure("create", repo.root / ".git");
    fs::remove(aside, problem);
  }
  return git_repo::open(repo.root);
}

/// What a new repo starts with, and what an old one must have before it is written to.
result<changeset> groundwork(const repo_ref& repo, bool is_new) {
  changeset missing{repo, is_new ? "umx: initial commit" : "umx: set the schema version"};
  const auto start_with = [&](const char* path, std::string_view content) {
    if (is_new && !stamp_of(repo.root / path))
      missing.operations.emplace_back(put_file{path, std::string{content}});
  };
  start_with(".gitignore", config::embedded("repo/gitignore"));
  start_with(layout::memory_index,
             format("# umx memory index\nschema_version: {}\n", config::schema_version));
  if (repo.kind == repo_kind::project)
    start_with(layout::conventions, config::embedded("repo/CONVENTIONS.md"));

  GITMEM_TRY(const auto stored, read_file_or_empty(repo.root / layout::schema_version));
  if (config::parse_schema_version(stored) < config::schema_version)
    missing.operations.emplace_back(
        put_file{layout::schema_version, format("{}\n", config::schema_version)});
  return missing;
}

std::string joint_message(const strings& messages) {
  if (messages.size() == 1)
    return messages.front();
  return format("umx: {} changes\n\n{}", messages.size(), join(messages, "\n\n"));
}

using changeset_list = std::vector<std::shared_ptr<const changeset>>;

const record_merge* merge_in(const std::shared_ptr<const changeset>& changes) {
  return changes->operations.empty() ? nullptr
                                     : std::get_if<record_merge>(&changes->operations.back());
}

class repo_writer {
 public:
  repo_writer(const repo_ref& repo, const git_repo& git, const journal::observer& after_step)
      : repo_{repo}, git_{git}, journal_{repo, git, after_step} {}

  result<void> recover() {
    if (has_pending_journal(repo_))
      GITMEM_CHECK(make_way_for_a_commit());
    return journal_.recover();
  }

  /// A merge has a commit of its own, and the changesets on either side of it share theirs.
  result<batch_outcome> write(const changeset_list& changesets) {
    batch_outcome outcome;
    for (auto first = changesets.begin(); first != changesets.end();) {
      const auto end =
          merge_in(*first) != nullptr ? first + 1 : std::find_if(first, changesets.end(), merge_in);
      auto part = commit_together({first, end});
      if (!part && first == changesets.begin())
        return part;
      if (!part)
        part = batch_outcome{std::vector<result<receipt>>(static_cast<std::size_t>(end - first),
                                                          fail(part.error()))};
      append_all(outcome.receipts, std::move(part->receipts));
      append_all(outcome.changed, std::move(part->changed));
      first = end;
    }
    return outcome;
  }

 private:
  /// People run git here too. What they are in the middle of is waited for, or left to them.
  result<void> make_way_for_a_commit() const {
    GITMEM_CHECK(remove_stale_locks(repo_.root, git_locks::of_commits));
    return check_git_is_finished(repo_.root);
  }

  result<batch_outcome> commit_together(const changeset_list& changesets) {
    batch_outcome outcome{.receipts = std::vector<result<receipt>>(changesets.size())};
    strings messages;
    const auto changes = work_out(changesets, outcome.receipts);
    for (std::size_t n = 0; n < changesets.size(); ++n)
      if (outcome.receipts[n] && !changesets[n]->operations.empty())
        messages.push_back(changesets[n]->message);
    merge_parent merged;
    if (const auto* merge = merge_in(changesets.front());
        merge != nullptr && outcome.receipts.front())
      merged = {merge->theirs, merge->drops_ours};
    if (changes.empty() && merged.theirs.empty())
      return outcome;
    const auto is_local = [](const auto& change) { return is_machine_local(change.first); };
    if (!merged.theirs.empty() || !std::ranges::all_of(changes, is_local))
      GITMEM_CHECK(make_way_for_a_commit());
    GITMEM_TRY(const auto commit, journal_.apply(changes, joint_message(messages), merged));
    for (auto& each : outcome.receipts)
      if (each)
        each->commit = commit;
    for (const auto& [path, change] : changes)
      outcome.changed.push_back(path);
    return outcome;
  }

  /// A changeset that fails has spoilt the transaction, so the others start again without it.
  file_changes work_out(const changeset_list& changesets,
                        std::vector<result<receipt>>& receipts) const {
    transaction draft{repo_, git_, {now(), config::machine_name()}};
    for (std::size_t n = 0; n < changesets.size(); ++n)
      if (const auto applied = receipts[n] ? draft.apply(*changesets[n]) : result<void>{};
          !applied) {
        receipts[n] = fail(applied.error());
        return work_out(changesets, receipts);
      }
    return std::move(draft).finish();
  }

  repo_ref repo_;
  git_repo git_;
  journal journal_;
};

result<void> change_branch(const operation& step, const git_repo& git) {
  if (const auto* asked = std::get_if<branch_move>(&step))
    return git.move_branch(asked->branch, asked->from, asked->to);
  if (const auto* asked = std::get_if<switch_branch>(&step))
    return git.switch_to(asked->name);
  return {};
}

void change_branches(const batch& work, const git_repo& git, batch_outcome& outcome) {
  for (std::size_t n = 0; n < work.changesets.size(); ++n)
    for (const auto& step : work.changesets[n]->operations)
      if (const auto changed = outcome.receipts[n] ? change_branch(step, git) : result<void>{};
          !changed)
        outcome.receipts[n] = fail(changed.error());
}

void rewrite_as_asked(const batch& work, batch_outcome& outcome) {
  for (std::size_t n = 0; n < work.changesets.size(); ++n)
    for (const auto& step : work.changesets[n]->operations)
      if (const auto* asked = std::get_if<filter_history>(&step);
          asked != nullptr && outcome.receipts[n]) {
        if (auto changed = rewrite_history(work.repo, *asked->filter))
          append_all(outcome.changed, std::move(*changed));
        else
          outcome.receipts[n] = fail(changed.error());
      }
}

}  // namespace

result<batch_outcome> write_batch(const batch& work, const journal::observer& after_step) {
  GITMEM_CHECK(config::check_schema(work.repo));
  GITMEM_TRY(const auto lock, lock_file(work.repo.root / layout::write_lock));
  GITMEM_TRY(const auto git, open_or_create(work.repo));
  repo_writer writer{work.repo, git, after_step};
  GITMEM_CHECK(writer.recover());
  sweep_staging(work.repo);
  GITMEM_CHECK(follow_session_setting(work.repo));
  GITMEM_TRY(auto missing, groundwork(work.repo, git.head().empty()));
  GITMEM_CHECK(writer.write({std::make_shared<const changeset>(std::move(missing))}));
  GITMEM_TRY(auto outcome, writer.write(work.changesets));
  change_branches(work, git, outcome);
  rewrite_as_asked(work, outcome);
  return outcome;
}

}  // namespace gitmem::storage::inline repo
