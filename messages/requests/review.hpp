#pragma once

#include <string>
#include <vector>

#include "messages/requests/edit.hpp"

/// Requests with which a person goes through what was learned.
namespace gitmem::inline requests {

struct undo_report {
  std::string dream_id;
  std::vector<fact_change> changes;
  std::vector<fact_change> kept;  ///< Left as they are, each with the reason.
};

/// Takes back what one dream did to the facts.
struct undo_request {
  using report = undo_report;

  std::string dream;  ///< Any unique part of its id. Without one, the last dream.
  bool dry_run = false;
};

enum class verdict { accept, drop };
constexpr auto names_of(verdict) {
  return names("accept", "drop");
}

/// A person's word on drafts.
struct drafts_request {
  using report = edit_report;

  verdict word = verdict::accept;
  strings ids;
  bool all = false;
};

/// A person's word on quarantined facts, notes and sessions. To accept one is to release it.
struct quarantine_request {
  using report = edit_report;

  verdict word = verdict::accept;
  strings ids;
};

struct settlement {
  std::string winner_id;
  std::string winner_text;
  std::string loser_id;
  std::string loser_text;
  std::string reason;
};

struct merge_report {
  std::vector<settlement> settled;
  std::size_t still_open = 0;  ///< Conflicts that only a person can settle.
};

/// Joins repeats, and settles the conflicts that need no person.
struct merge_request {
  using report = merge_report;

  std::string keep;  ///< A person's choice: only this fact's conflicts are settled, and it wins.
  bool dry_run = false;
};

struct handover_report {
  fs::path latest;
  fs::path archive;
};

/// Leaves a note for the next session.
struct handover_request {
  using report = handover_report;

  std::string text;
};

}  // namespace gitmem::inline requests
