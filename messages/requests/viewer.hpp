#pragma once

#include "messages/requests/edit.hpp"

// The writes that only the viewer and the terminal interface ask for.
namespace gitmem::inline requests {

/// One fact around an edit.
struct fact_reversal {
  std::string id;
  std::optional<fact> before;  ///< Nothing if the edit added it.
  std::string outcome;         ///< The digest of what the edit left.
};

/// A file that an edit removed, such as a note or the record of a dream.
struct removed_file {
  repo_kind repo = repo_kind::project;
  std::string path;
  std::string content;
};

/// Takes a person's edit back, unless one of its facts has changed since.
struct revert_request {
  using report = edit_report;

  std::vector<fact_reversal> facts;
  std::vector<removed_file> files;

  static bool starts_project() { return false; }
};

/// Ends a conflict by confirming both sides.
struct keep_both_request {
  using report = edit_report;

  std::string first;
  std::string second;

  static bool starts_project() { return false; }
};

/// Accepts a draft in a person's own words.
struct reword_draft_request {
  using report = edit_report;

  std::string id;
  std::string text;

  static bool starts_project() { return false; }
};

struct move_task_request {
  using report = edit_report;

  std::string id;
  task_status to = task_status::resolved;

  static bool starts_project() { return false; }
};

/// Keeps a lint finding out of this machine's inbox, or lets it in again.
struct mute_finding_request {
  using report = edit_report;

  std::string key;
  bool muted = true;
};

/// Takes a gap signal away before a dream learns from it.
struct drop_gap_request {
  using report = gap_signal;

  std::string key;
};

}  // namespace gitmem::inline requests
