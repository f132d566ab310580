#pragma once

#include "config/workspace.hpp"

/// Takes purged sessions out of the logs.
namespace gitmem::daemon {

/// Takes what names a purged session out of the daemon's and the hooks' logs.
result<void> purge_logs(const std::string& session, const workspace& where);

}  // namespace gitmem::daemon
