#pragma once

#include "frontends/invocation/context.hpp"

/// Shows a running daemon's work.
namespace gitmem::cli {

/// Prints the daemon's log lines as they come, until Ctrl-C. Starts the daemon if none runs.
result<void> follow_daemon(const context& here);

}  // namespace gitmem::cli
