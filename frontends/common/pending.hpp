#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/notes.hpp"

/// Leaves a write in the project when a sandbox hides the home.
namespace gitmem::inline common {

// Each takes the failure of its request. If that came from a home that cannot be written, it leaves
// a record in the project and returns its file; otherwise it returns the failure.
result<fs::path> leave_pending(const learn_request& request, const error& cause,
                               const context& here);
result<fs::path> leave_pending(remember_request request, const error& cause, const context& here);

/// For the person or the agent that asked.
std::string pending_notice(const fs::path& file);
void show_pending(const fs::path& file, const context& here);

}  // namespace gitmem::inline common
