#pragma once

#include "frontends/mcp/tools.hpp"

/// Carries messages between the client's pipe and the server.
namespace gitmem::mcp {

/// Serves standard input until it ends, and every call has been answered.
void serve(const fs::path& cwd, const invocation::job_runner& engine, permission allowed);

}  // namespace gitmem::mcp
