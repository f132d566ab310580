#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/capture.hpp"

/// A turn that comes with a hook has no transcript from which it could be read again. So it is
/// first written, redacted, to a file that needs no commit, and waits there until its session can
/// grow.
namespace gitmem::capture {

inline constexpr auto waiting_turns = "local/waiting";

result<decision<collect_report>> hold_turn(const collect_request& turn, const workspace& where);

bool has_waiting_turns(const workspace& where);
/// Moves them into their sessions, and reports how many of those have grown.
result<decision<std::size_t>> release_turns(const workspace& where);

}  // namespace gitmem::capture
