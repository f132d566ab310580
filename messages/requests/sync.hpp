#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Requests that connect a repo to a remote and sync with it.
namespace gitmem::inline requests {

struct connect_report {
  std::string url;  ///< Without its credentials.
};

/// Makes a URL or path the remote of a repo, if git can reach it. Transfers nothing.
struct connect_request {
  using report = connect_report;

  repo_kind repo = repo_kind::project;
  std::string url;

  bool starts_project() const { return repo == repo_kind::project; }
};

enum class sync_status {
  synced,
  no_remote,
  offline,   ///< The remote is out of reach. What waits to be pushed is queued.
  unmerged,  ///< Some files cannot be merged, so nothing was.
  failed,
};
constexpr auto names_of(sync_status) {
  return names("synced", "no_remote", "offline", "unmerged", "failed");
}

/// What a merge has brought, or kept out.
struct arrivals {
  std::size_t files = 0;
  std::size_t facts_added = 0;
  std::size_t facts_removed = 0;
  std::size_t conflicts = 0;    ///< Pairs of facts that a person is to choose between.
  std::size_t quarantined = 0;  ///< Facts and documents.
  strings ignored;              ///< Paths that no memory repo should hold.

  void operator+=(const arrivals& more) {
    files += more.files;
    facts_added += more.facts_added;
    facts_removed += more.facts_removed;
    conflicts += more.conflicts;
    quarantined += more.quarantined;
    for (const auto& path : more.ignored)
      add_once(ignored, path);
  }
};

struct repo_sync {
  std::string project;  ///< Empty for the user repo.
  fs::path root;
  std::string url;  ///< Without its credentials.
  sync_status status = sync_status::synced;
  arrivals arrived;
  bool pushed = false;
  bool queued = false;
  std::size_t sessions_kept = 0;  ///< Newly found to quote private text, and so left out.
  std::string problem;            ///< The cause and the next step, unless it is synced.
  strings paths;                  ///< The files that cannot be merged.
  strings redacted;               ///< The files that were pushed without some of their text.
};

struct sync_report {
  std::vector<repo_sync> repos;
};

/// On the quarantined copy of a fact that came from a remote. The copy supersedes the fact.
inline constexpr std::string_view arrived_tag = "arrived";

enum class merge_side { mine, theirs };
constexpr auto names_of(merge_side) {
  return names("mine", "theirs");
}

enum class sync_extent { user_and_project, user, project, all };

/// Fetches, merges and pushes. One repo's trouble is in the report, and holds up no other.
struct sync_request {
  using report = sync_report;

  sync_extent extent = sync_extent::user_and_project;
  bool pull_only = false;
  bool retries_queue = false;        ///< With `pull_only`: a push that is queued goes all the same.
  std::optional<merge_side> prefer;  ///< Decides what cannot be merged.
  bool rewrites_history =
      false;                 ///< Takes private text out of the files, and the unpushed commits.
  bool forces_push = false;  ///< Replaces the remote's history with a rewritten one.

  static bool starts_project() { return false; }
  bool operator==(const sync_request&) const = default;
};

}  // namespace gitmem::inline requests
