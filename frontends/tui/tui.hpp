#pragma once

#include "frontends/viewer/backend.hpp"

namespace gitmem::tui {

/// Takes over the terminal until the person quits.
result<void> run(viewer::desk& at);

}  // namespace gitmem::tui
