#pragma once

#include "storage/codec/fact_file.hpp"
#include "storage/repo/journal.hpp"
#include "storage/state/ledger_clock.hpp"

/// Turns a changeset's operations into changes of files.
namespace gitmem::storage::inline repo {

/// Works out, in memory, what operations make of a repo's files. Its user must hold the write lock.
class transaction {
 public:
  transaction(repo_ref repo, git_repo git, revision stamp);

  /// After a failure the transaction is half done and must be dropped.
  result<void> apply(const changeset& changes);
  file_changes finish() &&;

 private:
  result<void> apply(const add_fact& step);
  result<void> apply(const revise_fact& step);
  result<void> apply(const remove_fact& step);
  result<void> apply(const add_tombstone& step);
  result<void> apply(const append_events& step);
  result<void> apply(const put_note& step);
  result<void> apply(const remove_note& step);
  result<void> apply(const put_file& step);
  result<void> apply(const append_line& step);
  result<void> apply(const remove_file& step);
  result<void> apply(const commit_work_tree& step);
  result<void> apply(const record_merge& step);
  /// Left to the writer, since it changes commits and not files.
  static result<void> apply(const filter_history& /*step*/) { return {}; }
  static result<void> apply(const switch_branch& /*step*/) { return {}; }
  static result<void> apply(const branch_move& /*step*/) { return {}; }

  /// False if the job has been noted before.
  result<bool> note_job(const std::string& id);
  /// Moves a new fact on to the first part of its topic that has room.
  result<void> pass_full_files(fact& item) const;
  result<fact_file*> facts_at(const fact_place& place);
  /// The file that holds this fact, unchanged.
  result<fact_file*> holder_of(const fact& expected);
  result<void> record_removal(const fact& item, std::optional<removal_reason> reason);
  /// Read on first use.
  result<const ledger_clock*> ledger();

  /// Refuses a path that leaves the repo.
  result<file_change*> change_of(const std::string& path);
  result<std::string> content_of(const std::string& path);

  repo_ref repo_;
  git_repo git_;
  revision stamp_;
  std::map<fact_place, fact_file> fact_files_;
  std::optional<ledger_clock> ledger_;
  file_changes changes_;
};

}  // namespace gitmem::storage::inline repo
