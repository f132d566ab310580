#pragma once

#include "config/workspace.hpp"
#include "frontends/hooks/protocol.hpp"

/// Has each event answered once, where a client calls gitmem for it twice.
namespace gitmem::hooks {

/// Whether the caller's own settings run gitmem for this event. A plugin's hook, and one that was
/// installed for another client, then leave the answer to that entry.
bool is_in_own_settings(const hook_call& call, const workspace& where);

}  // namespace gitmem::hooks
