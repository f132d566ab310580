#pragma once

#include "pipeline/recall/selection.hpp"
#include "pipeline/shell/command.hpp"

namespace gitmem::recall {

/// The anti-patterns whose code stands in the command or the edit at hand.
void offer_traps(selection& block, const std::vector<shell::command>& commands);

}  // namespace gitmem::recall
