#pragma once

#include "pipeline/capture/reader.hpp"

/// What the two passes over a Claude Code transcript share.
namespace gitmem::capture::claude_code {

/// False for a `user` record, or a queued prompt, that says that it is no person's.
bool is_typed(node record);

/// Leaves out rewound turns, repeated records, and each entry of the prompt queue except where it
/// is all that the log has of a prompt.
result<log_survey> survey(const transcript& source, const cursor& last);

}  // namespace gitmem::capture::claude_code
