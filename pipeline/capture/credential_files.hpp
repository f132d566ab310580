#pragma once

#include <map>

#include "pipeline/capture/withheld_values.hpp"

/// Keeps the content of files of credentials out of sessions.
namespace gitmem::capture {

/// The calls that touch a file of credentials and have no result yet, by their ids. Any line
/// of the result may be a value, unless the action is `shell`: that prints much else.
using credential_calls = std::map<std::string, tool_action, std::less<>>;

/// Takes the values out of what an agent wrote to, or read from, a file such as `.env`. There a
/// secret may have any name and look like any word. Names stay, and so do ports, hosts and the
/// like.
void withhold_credentials(event& item, credential_calls& open, withheld_values& withheld);

}  // namespace gitmem::capture
