#pragma once

#include "pipeline/recall/selection.hpp"

namespace gitmem::recall {

/// Offers the few lessons of other projects that match the prompt strongly, and their fix for the
/// error in `unfixed`, which is output that this project has no fix for.
void offer_from_other_projects(selection& block, std::string_view unfixed);

}  // namespace gitmem::recall
