#pragma once

#include <optional>
#include <set>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"

/// What this machine remembers of a repo's syncs. Reading it needs no git, so hooks can afford it.
namespace gitmem::storage::inline state {

inline constexpr auto sync_state_file = "local/sync/state.json";
inline constexpr auto sync_problem_file = "local/sync/problem";
/// The ids of the sessions that came from a remote, one a line.
inline constexpr auto arrived_sessions_file = "local/sync/arrived";
/// There from a restore until the next merge. It names the remote's last commit that the backup
/// had.
inline constexpr auto restored_file = "local/sync/restored";
inline constexpr auto push_queue_file = "local/push-queue.jsonl";

bool has_origin(const repo_ref& repo);
std::set<std::string, std::less<>> arrived_sessions(const repo_ref& repo);

struct sync_state {
  std::string url;     ///< The remote of which the rest speaks.
  std::string merged;  ///< Its last commit that has been taken in.
  /// For each of its documents that is in quarantine here: its path, its version and ours.
  strings held;
  strings kept;  ///< The paths of our sessions that quote private text, and so stay here.

  bool operator==(const sync_state&) const = default;

  /// A blank one, unless the stored one is of this remote.
  static sync_state read(const repo_ref& repo, const std::string& url);
  std::string encode() const;
};

/// A push that could not be made, and is tried again.
struct queued_push {
  timestamp since;
  int attempts = 0;
  std::string last_error;

  static std::optional<queued_push> read(const repo_ref& repo);
  std::string encode() const;
};

/// Whether a queued push has waited long enough: a minute at first, and up to an hour.
bool is_push_due(const repo_ref& repo, timestamp now);

}  // namespace gitmem::storage::inline state
