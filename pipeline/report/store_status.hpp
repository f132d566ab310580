#pragma once

#include "pipeline/code_history/history.hpp"
#include "pipeline/report/health.hpp"

namespace gitmem::report {

/// What a project's memory holds.
struct store_status {
  std::string slug;  ///< Empty for a project that has no memory yet.
  bool enabled = true;
  std::size_t facts = 0;  ///< Superseded ones too.
  std::size_t active_facts = 0;
  std::size_t user_facts = 0;
  std::size_t drafts = 0;
  std::size_t quarantined = 0;
  std::size_t tombstones = 0;
  std::size_t sessions = 0;
  std::size_t undreamed_sessions = 0;
  std::size_t unreadable_lines = 0;
  std::optional<timestamp> last_dream;
  bool has_conventions = false;
  health_report health;
  code_history::history_totals past;
};

result<store_status> survey_store(const storage::memory& memory, const workspace& where);

}  // namespace gitmem::report
