#pragma once

#include "config/json.hpp"
#include "config/workspace.hpp"
#include "messages/requests/proposals.hpp"

/// Checks that review is working.
namespace gitmem::proposals::review {

struct label_drift {
  std::size_t number = 0;  ///< Of the pull request; 0 for the repository's own set.
  strings faults;
};

/// How review is doing in the project's repo.
struct checkup {
  fs::path repo;
  std::string mode;
  bool governed = false;
  strings flags;   ///< What needs attention, each with its next step.
  strings errors;  ///< What could not be looked at.
  std::vector<proposal> open;
  strings stale_branches;
  std::vector<label_drift> drift;
  json last_l2_review;  ///< As the log has it.

  bool is_ok() const { return flags.empty() && errors.empty(); }
};

/// Fetches, and asks GitHub. Writes nothing to memory.
result<checkup> check_up(const workspace& where);

}  // namespace gitmem::proposals::review
