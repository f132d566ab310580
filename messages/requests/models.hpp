#pragma once

#include <optional>

#include "messages/requests/dream.hpp"

/// Requests that involve a model.
namespace gitmem::inline requests {

struct model_report {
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

/// Has a model read what is new in the sessions, and judge open conflicts.
struct model_request {
  using report = model_report;

  bool force = false;    ///< Passes the gates of time and session count.
  bool dry_run = false;  ///< Only counts what would be asked.
  std::string provider;  ///< In place of the configured ones.
  std::string model;
  bool cleans_up = false;  ///< It judges what earlier releases dreamed instead.
  bool rereads = false;    ///< Starts again at the first session.
};

struct full_dream_report {
  dream_report built_in;
  std::optional<model_report> by_model;  ///< Nothing where no model is chosen.
};

/// The built-in dream, and then a model's. The first stands if the model fails.
struct full_dream_request {
  using report = full_dream_report;

  dream_request dream;
  model_request model;

  static bool starts_project() { return false; }
};

struct project_dream {
  std::string project;
  full_dream_report dreamed;
  std::string failure;  ///< Empty if it dreamed.
};

struct dream_all_report {
  std::vector<project_dream> projects;
};

/// Dreams in every project that has not opted out, several at once. One's failure stops no other.
struct dream_all_request {
  using report = dream_all_report;

  full_dream_request each;

  static bool starts_project() { return false; }
};

/// What has vectors. A server is only sent entries, that is, facts and notes.
enum class embedded_kind { entries, episodes, files, turns, commits };
constexpr auto names_of(embedded_kind) {
  return names("entries", "episodes", "files", "turns", "commits");
}

struct text_vector {
  std::string space;  ///< Stands for the model, since the vectors of two cannot be compared.
  std::vector<float> vector;

  bool empty() const { return vector.empty(); }
};

struct embed_report {
  std::size_t embedded = 0;  ///< Texts that had no vector before.
  std::size_t covered = 0;   ///< All that have one now.
  std::size_t missing = 0;
  text_vector query;  ///< Empty if it could not be had.
  std::string problem;
};

/// Gets the vectors that the project's and the user's memory lack.
struct embed_request {
  using report = embed_report;

  /// Somebody waits to search for this, so it is embedded, and only a few other texts.
  std::string query;
  std::vector<embedded_kind> kinds;  ///< None stands for all.
  bool in_passing = false;           ///< Leaves it to another job that is at it already.

  static bool starts_project() { return false; }
};

/// The steps in which a job only waits for a provider, and so takes no other job's turn.
inline constexpr std::string_view waiting_for_a_model = "asking a model";
inline constexpr std::string_view waiting_for_vectors = "embedding";

}  // namespace gitmem::inline requests
