#pragma once

#include "pipeline/report/inbox.hpp"

namespace gitmem::report {

/// As this machine last saw them. Uses no network.
result<std::vector<inbox_item>> waiting_proposals(const source& from);

struct governance_event {
  timestamp time;
  std::string event;
  std::string proposal;  ///< Its pull request, or else its branch.
  std::string action;
  std::string reviewer;
  std::string reason;
};
/// Reviews, overrides and reverts, the newest first.
result<std::vector<governance_event>> governance_audit(const workspace& where);

}  // namespace gitmem::report
