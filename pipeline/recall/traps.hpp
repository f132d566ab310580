#pragma once

#include "pipeline/recall/selection.hpp"

namespace gitmem::recall {

/// The anti-patterns whose code stands in the command or the edit at hand.
void offer_traps(selection& block);

}  // namespace gitmem::recall
