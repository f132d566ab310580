#pragma once

#include "messages/requests/review.hpp"

// What is done on purpose to a fact that exists. An `id` may be any unique part of one, and an
// `edit_report` has that fact's change first.
namespace gitmem::inline requests {

/// Gives a fact other words. It keeps its id, and the old words stay in its history.
struct update_request {
  using report = edit_report;

  std::string id;
  std::string text;
  /// The text that the asker saw. If the fact has another by now, the job fails with `conflict`.
  std::optional<std::string> shown_text;
  std::string client;  ///< The agent that asks, if one does.

  static bool starts_project() { return false; }
};

/// Says that a fact was checked just now and still holds. It gains no strength.
struct verify_request {
  using report = edit_report;

  std::string id;

  static bool starts_project() { return false; }
};

enum class promotion { user, project, principle };
constexpr auto names_of(promotion) {
  return names("user", "project", "principle");
}

/// Moves a fact. The change's detail is where it went.
struct promote_request {
  using report = edit_report;

  std::string id;
  promotion to = promotion::user;
  bool force = false;  ///< A person's word that a fact is a principle, however young it is.

  bool starts_project() const { return to == promotion::project; }
};

/// One step down: a principle becomes a fact, a fact of every project becomes this project's, and
/// any other loses a point of strength. The change's detail says which.
struct demote_request {
  using report = edit_report;

  std::string id;
};

/// Brings back, as it was, a fact that was forgotten on this machine within the last 30 days.
struct restore_request {
  using report = edit_report;

  std::string id;

  static bool starts_project() { return false; }
};

/// Records that a fact or a note was acted on.
struct used_request {
  using report = edit_report;

  std::string id;
  std::string reason;
  std::string session;

  static bool starts_project() { return false; }
};

/// Joins the facts, and the notes, that say the same.
struct dedupe_request {
  using report = merge_report;

  bool dry_run = false;

  static bool starts_project() { return false; }
};

}  // namespace gitmem::inline requests
