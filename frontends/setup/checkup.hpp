#pragma once

#include "frontends/hooks/hook_log.hpp"
#include "frontends/setup/install_items.hpp"
#include "pipeline/capture/capture.hpp"
#include "pipeline/report/doctor.hpp"

/// Checks what is installed in each agent, for `doctor`.
namespace gitmem::setup {

/// How one agent stands with gitmem.
struct agent_condition {
  struct checked_part {
    install_item item;
    result<install_state> state;
  };

  const client* tool = nullptr;
  std::vector<checked_part> parts;
  std::optional<timestamp> last_call;
  std::vector<hooks::hook_failure> failures;  ///< Of the last week, the oldest first.
  capture::backlog backlog;                   ///< Of this project.

  /// A `install_state`, `unreadable`, or empty if the agent has no such part.
  std::string_view state_of(part what) const;
};

/// Each agent that is installed or has called a hook.
std::vector<agent_condition> check_agents(const workspace& where, report::problems& found);

}  // namespace gitmem::setup
