#pragma once

#include <string>
#include <vector>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"
#include "messages/requests/home.hpp"

/// Requests that carry a fact from projects to the user's memory.
namespace gitmem::inline requests {

/// What keeps a fact of several projects from being proposed for all.
enum class obstacle { few_projects, weak, young, disputed, in_user_memory };
constexpr auto names_of(obstacle) {
  return names("seen_in_too_few_repos", "strength_too_low", "too_new", "disputed",
               "already_in_user_repo");
}

struct occurrence {
  std::string project;
  std::string id;
  std::string topic;
  int strength = 0;
  timestamp created;
};

/// A fact that several projects have alike.
struct recurrence {
  std::string key;
  std::string text;
  std::vector<occurrence> occurrences;  ///< One a project, the oldest first.
  std::vector<obstacle> obstacles;
  std::string target_file;  ///< Where the user's repo would hold it.
};

struct proposal_report {
  recurrence proposed;
  std::string id;      ///< Of the new fact.
  std::string branch;  ///< Empty unless it waits for review.
};

/// Adds a fact that recurs to the user's memory. The indexes of all projects must be current.
struct propose_request {
  using report = proposal_report;

  std::string key;
  bool pushes = false;      ///< As a branch for review, in any mode.
  bool opens_pull = false;  ///< The same, with a pull request.

  static bool starts_project() { return false; }
};

/// Registers the project, so that it has a name to tie a setting to, and writes nothing else.
struct enrol_request {
  using report = home_report;
};

}  // namespace gitmem::inline requests
