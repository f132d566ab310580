#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "messages/model/fact.hpp"
#include "messages/model/note.hpp"
#include "messages/model/removal.hpp"
#include "messages/model/session.hpp"

/// The operations by which a repo is changed, and the changeset that lists them.
namespace gitmem::inline model {

/// A payload too large for memory. The file goes when its last holder does.
using staged_file = std::shared_ptr<const fs::path>;

/// In conflict if the file has this id, or an active fact of the same wording, by now.
struct add_fact {
  fact added;
  bool restores = false;  ///< Cancels the record of an earlier removal.
};

/// In conflict unless the file still holds `before`. Another place in `after` moves the fact.
struct revise_fact {
  fact before;
  fact after;
};

/// In conflict unless the file still holds `before`. Leaves a record by id.
struct remove_fact {
  fact before;
  removal_reason reason = removal_reason::forget;
};

struct add_tombstone {
  tombstone added;
  bool local = false;  ///< It quotes text that must stay out of git.
};

/// Adds encoded, redacted events to a session, which starts with `meta` if it is new.
struct append_events {
  session_meta meta;
  std::variant<std::string, staged_file> lines;
  /// In conflict unless the session file has this size (0 if there is none).
  std::optional<std::uint64_t> decided_on_size;
  bool replaces = false;  ///< The transcript was rewritten: start the session afresh.
};

struct put_note {
  note stored;
};

struct remove_note {
  note before;
};

/// Writes a file that is derived or is local state, and so has no history to respect.
struct put_file {
  std::string path;  ///< Relative to the repo.
  std::variant<std::string, staged_file> content;
  /// In conflict unless the file has this content (empty if there is none).
  std::optional<std::string> decided_on;
};

struct append_line {
  std::string path;
  std::string line;
};

struct remove_file {
  std::string path;
  std::optional<std::uint64_t> decided_on_size;  ///< In conflict unless it has this size.
};

/// Commits whatever people have changed in the work tree.
struct commit_work_tree {};

/// What a repo's commits should have held.
struct history_filter {
  /// The content that a file is to have instead, or nothing to leave the file out. It is asked once
  /// for each version.
  std::function<std::optional<std::string>(std::string_view path, std::string_view content)> file;
  /// The same for a commit's message. May be empty.
  std::function<std::string(std::string_view message)> message;
  /// Spares reading the files that `file` would not change. May be empty.
  std::function<bool(std::string_view path)> concerns;
  /// Also rewrites the commits that a remote has, and drops the remote-tracking branches.
  bool pushed_too = false;
  /// Nothing that it would change was written before this, so older commits need not be read.
  timestamp since;
};

/// Rewrites the repo's commits, once the other operations have been committed.
struct filter_history {
  std::shared_ptr<const history_filter> filter;
};

/// Once the other operations are committed, carries on under this branch's name. No file changes.
struct switch_branch {
  std::string name;
};

/// Moves a branch that is not checked out, once the other operations are committed. In conflict
/// unless it is at `from`. An empty commit is no branch.
struct branch_move {
  std::string branch;
  std::string from;
  std::string to;
};

/// As the last operation, makes the changeset a merge, in a commit of its own. In conflict unless
/// `ours` is the last commit, and the files that the changeset writes are as that has them.
struct record_merge {
  std::string ours;
  std::string theirs;       ///< The other parent, if there is to be one.
  bool drops_ours = false;  ///< `theirs` is the only parent: the history before was withdrawn.
};

using operation =
    std::variant<add_fact, revise_fact, remove_fact, add_tombstone, append_events, put_note,
                 remove_note, put_file, append_line, remove_file, commit_work_tree, filter_history,
                 switch_branch, branch_move, record_merge>;

/// Operations on one repo that are applied together or not at all.
struct changeset {
  repo_ref repo;
  std::string message;  ///< For the commit, so it may quote no local fact.
  std::vector<operation> operations;
  /// The job's id, if the operations would not notice that they had been applied before.
  std::string only_once_for;
};

/// Storage's word that a changeset is durable.
struct receipt {
  std::string commit;  ///< Empty if no tracked file changed.
};

}  // namespace gitmem::inline model
