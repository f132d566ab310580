#pragma once

#include "pipeline/proposals/delta.hpp"

/// A proposal starts as a file under `local/`, written in one changeset with whatever else its job
/// writes. So it needs no network, and survives a crash like any other write.
namespace gitmem::proposals {

inline constexpr std::string_view outbox_folder = "local/proposals/";

/// What this machine has proposed on one branch.
struct queued_proposal {
  std::string branch;
  delta unsent;
  std::size_t writes = 0;  ///< Folded into `unsent`.
  bool wants_pull = true;  ///< False if its branch is only to be pushed.
  std::optional<timestamp> sent;
  bool has_local_branch = false;  ///< It was sent while the repo had no remote.
  std::size_t number = 0;
  std::string url;
  std::string problem;  ///< Of the last attempt to send it.

  std::string as_read;

  /// Whether there is something to push, or a pull request still to open.
  bool waits() const { return !unsent.empty() || !problem.empty(); }
};

result<std::vector<queued_proposal>> read_outbox(const repo_ref& repo);
/// Both are in conflict if the file has changed since it was read.
put_file enqueue(const queued_proposal& queued);
remove_file discard(const queued_proposal& queued);

bool is_in_outbox(std::string_view path);
/// Adds what takes a purged session's facts out of the outbox, and leaves the others there.
result<void> strike_session(const std::string& session, changeset& changes);

}  // namespace gitmem::proposals
