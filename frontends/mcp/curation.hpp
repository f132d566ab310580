#pragma once

#include "frontends/mcp/tools.hpp"

/// The tools by which an agent saves facts and looks after them.
namespace gitmem::mcp {

std::vector<tool> curation_tools();

}  // namespace gitmem::mcp
