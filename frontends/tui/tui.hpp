#pragma once

#include "frontends/viewer/backend.hpp"

/// Runs the terminal interface.
namespace gitmem::tui {

/// Takes over the terminal until the person quits.
result<void> run(viewer::backend& at);

}  // namespace gitmem::tui
