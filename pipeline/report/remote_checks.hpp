#pragma once

#include "pipeline/report/doctor.hpp"

namespace gitmem::report {

struct sync_condition {
  std::size_t queued_pushes = 0;
  bool signs = false;
  bool requires_signatures = false;
  bool can_sign = true;  ///< False only if signing is asked for, and fails.
};

/// Hooks sync and commit in the background, where nobody sees what goes wrong.
sync_condition check_sync(const workspace& where, problems& found);

}  // namespace gitmem::report
