#pragma once

#include <set>

#include "messages/model/session.hpp"

/// Keeps what gitmem printed to an agent from being captured again.
namespace gitmem::capture {

/// The ids of the calls that will show stored memory, and have no result yet.
using memory_calls = std::set<std::string, std::less<>>;

/// Empties the result of a call that runs gitmem, uses one of its tools or reads its home. That
/// holds the user's own facts, private ones and other projects', and is no evidence for any.
void withhold_own_output(event& item, memory_calls& open);

}  // namespace gitmem::capture
