#pragma once

#include "pipeline/capture/import/sources.hpp"

/// Follows the `@path` references of instruction files.
namespace gitmem::capture {

/// Adds the documents that instruction files pull in with `@path`, and those that these pull in.
void add_included_files(std::vector<import_source>& sources, const workspace& where);

}  // namespace gitmem::capture
