#pragma once

#include "pipeline/capture/import/sources.hpp"

/// Tells which project an agent's own memory is about.
namespace gitmem::capture {

/// Takes out the agents' own memories that hold another project's turns. Claude Code keeps one
/// folder for all paths that differ only in what is no ASCII letter or digit, and a session writes
/// to the folder in which it began, wherever it has moved since.
void keep_own_memories(std::vector<import_source>& sources, const workspace& where);

}  // namespace gitmem::capture
