#pragma once

#include "messages/requests/dream.hpp"

namespace gitmem::inline requests {

struct consult_report {
  std::string skipped;  ///< Why no model was asked, if none had to be.
  std::string problem;  ///< Why some of the work is left for later.
  strings models;       ///< Those that answered, each as `provider/model`.
  std::size_t questions = 0;
  std::size_t tokens = 0;  ///< In a dry run, those that the questions would send.
  std::size_t proposed = 0;
  std::size_t ungrounded = 0;  ///< Of those, the ones that their sessions do not bear out.
  std::size_t rulings = 0;
  dream_report dreamed;  ///< The dream that took the answers in.
};

/// Has a model read what is new in the sessions, and judge drafts and conflicts.
struct consult_request {
  using report = consult_report;

  bool force = false;    ///< Passes the gates of time and session count.
  bool dry_run = false;  ///< Only counts what would be asked.
  std::string provider;  ///< In place of the configured ones.
  std::string model;
};

struct embed_report {
  std::size_t embedded = 0;  ///< Texts that were sent.
  std::size_t covered = 0;   ///< Facts and notes that have a vector now.
  std::size_t missing = 0;
  std::vector<float> query;  ///< Empty if it could not be had.
  std::string problem;
};

/// Gets the vectors that the project's and the user's facts and notes lack.
struct embed_request {
  using report = embed_report;

  /// Somebody waits to search for this, so it is embedded, and only a few other texts.
  std::string query;
  bool in_passing = false;  ///< Leaves it to another job that is at it already.

  static bool starts_project() { return false; }
};

/// The steps in which a job only waits for a provider, and so takes no other job's turn.
inline constexpr std::string_view waiting_for_a_model = "asking a model";
inline constexpr std::string_view waiting_for_vectors = "embedding";

}  // namespace gitmem::inline requests
