#pragma once

#include "config/settings.hpp"
#include "config/workspace.hpp"

namespace gitmem::report {

struct project_summary {
  project_ref project;
  config::settings settings;
  std::size_t facts = 0;
  std::size_t notes = 0;
  std::size_t sessions = 0;
  timestamp last_active;

  bool is_sealed() const { return settings.of<config::sharing_settings>().sealed; }
  std::string last_date() const { return last_active == timestamp{} ? "" : iso_date(last_active); }
};

/// From its index. A project without one counts as empty.
result<project_summary> summarise_project(const project_ref& project, const workspace& where);

}  // namespace gitmem::report
