#pragma once

#include "config/workspace.hpp"

namespace gitmem::notes {

/// Text that is left for later sessions, plain and redacted. An agent's is refused if it tries to
/// steer them, as `what` ("the handover").
result<std::string> text_to_leave(std::string_view typed, std::string_view what,
                                  const workspace& where);

}  // namespace gitmem::notes
