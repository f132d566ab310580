#pragma once

#include <optional>
#include <variant>

#include "messages/model/note.hpp"
#include "messages/requests/edit.hpp"

/// Requests that write and tidy notes.
namespace gitmem::inline requests {

enum class note_verdict { kept, updated, drafted, skipped, quarantined };
constexpr auto names_of(note_verdict) {
  return names("kept", "updated", "drafted", "skipped", "quarantined");
}

enum class note_reason {
  substance,
  little_substance,
  no_signal,
  only_generated_files,
  temporary_project,
  near_repeat,
  unsafe,
  credentials_allowed,
  unchanged,
  existing_pull_request,
  imported_before,
};
constexpr auto names_of(note_reason) {
  return names("substance", "little_substance", "no_signal", "only_generated_files",
               "temporary_project", "near_repeat", "unsafe", "credentials_allowed", "unchanged",
               "existing_pull_request", "imported_before");
}

/// What became of something that was offered as a note.
struct note_report {
  note_verdict verdict = note_verdict::skipped;
  note_reason reason = note_reason::substance;
  std::string explanation;
  std::optional<int> score;
  /// The note as it is saved, or the one that makes it needless. Without either it has no id.
  note item;
  fs::path file;  ///< Empty unless it is saved.
  strings generated_files;
};

/// What one piece of work did and taught.
struct learning {
  std::string goal;
  strings actions;
  strings changed_files;
  strings errors;
  strings decisions;
  strings commands;
  strings test_results;
  strings findings;
  strings recommendations;

  strings tags;
  strings aliases;
  strings links;
  std::string actor;
  std::string source;
  std::string status;
  std::string outcome;
  std::string commit;
  std::string session;
  std::optional<timestamp> time;  ///< If it is not now.
};

struct learn_request {
  using report = note_report;

  learning work;
  bool allow_credentials = false;
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

/// Takes in what a sandboxed agent left in a project.
struct pending_request {
  using report = note_report;

  std::string digest;  ///< Of the file. A record is taken once.
  std::variant<learning, remember_request> record;
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

struct pull_request_remark {
  std::string author;
  std::string state;  ///< Of a review, such as `APPROVED`.
  std::string path;   ///< Of a comment on a line.
  std::string text;
};

/// A pull request as GitHub has it now.
struct pull_request_snapshot {
  std::string repository;  ///< `owner/name`.
  std::size_t number = 0;
  std::string url;
  std::string title;
  std::string description;
  std::string author;
  bool merged = false;
  bool closed = false;
  strings labels;
  strings files;
  std::vector<pull_request_remark> reviews;
  std::vector<pull_request_remark> comments;
};

struct pull_request_note_request {
  using report = note_report;

  pull_request_snapshot seen;
  std::string actor;
  std::string source;
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

enum class investigation { fresh, under_way, further, closed };
constexpr auto names_of(investigation) {
  return names("NEW", "INVESTIGATING", "INVESTIGATE FURTHER", "CLOSED");
}

enum class candidate_verdict { take, skip, none };
constexpr auto names_of(candidate_verdict) {
  return names("TAKE", "SKIP", "NONE");
}

/// Whether an issue of an open-source project is worth working on.
struct oss_candidate {
  std::string repository;  ///< `owner/name`, in lower case.
  std::size_t issue = 0;
  investigation state = investigation::fresh;
  candidate_verdict verdict = candidate_verdict::none;
  std::string reason;
  std::string title;
  std::string url;
  strings notes;
  strings reproduction;
  strings pull_requests;
  bool has_own_pull_request = false;
  bool has_other_pull_request = false;
  bool material_change = false;
  std::string actor;
  std::string source;
  foreign_keys foreign;
};

struct oss_candidate_request {
  using report = note_report;

  oss_candidate candidate;
  bool dry_run = false;

  bool starts_project() const { return !dry_run; }
};

struct cleaned_note {
  std::string id;
  std::string title;
  strings generated_files;
  std::string removed_because;  ///< Empty if the note stays.
};

struct cleanup_report {
  std::size_t notes_read = 0;
  std::vector<cleaned_note> cleaned;
};

/// Takes generated files out of older notes, and removes the near repeats among them.
struct cleanup_request {
  using report = cleanup_report;

  bool dry_run = false;

  static bool starts_project() { return false; }
};

/// One line of another tool's store.
struct carried_fact {
  remember_request said;
  timestamp created;
};

struct import_store_report {
  std::size_t facts = 0;
  std::size_t notes = 0;
  std::size_t unchanged = 0;
  std::size_t quarantined = 0;
};

/// Takes in what another memory tool has for one project, or for the user.
struct import_store_request {
  using report = import_store_report;

  std::string tool;
  repo_kind repo = repo_kind::project;
  std::vector<carried_fact> facts;
  std::vector<note> notes;
  bool dry_run = false;

  bool starts_project() const { return !dry_run && repo == repo_kind::project; }
};

}  // namespace gitmem::inline requests
