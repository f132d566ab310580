#pragma once

#include <chrono>
#include <optional>

#include "messages/model/agent.hpp"
#include "messages/model/repo.hpp"
#include "messages/requests/dream.hpp"

/// Requests for the work that runs in the background.
namespace gitmem::inline requests {

/// What a hook leaves behind: register the project, capture, import and dream.
struct catch_up_request {
  using report = dream_report;

  /// The transcript that has just grown. Without one, every agent's sessions are looked at, and
  /// native memory and documents too.
  std::optional<agent> tool;
  std::optional<fs::path> transcript;
  std::chrono::milliseconds delay{0};  ///< For clients that write their last reply late.
  bool then_syncs = false;
};

/// The daemon's daily work for one project: lint, prune, archive and pack.
struct upkeep_request {
  using report = dream_report;
};

struct archive_report {
  std::size_t sessions = 0;
  strings months;
};
/// Moves old sessions into their months' compressed archives.
struct archive_request {
  using report = archive_report;
  bool if_due = false;  ///< Only as often as `sessions.archive_interval` allows.
};

}  // namespace gitmem::inline requests
