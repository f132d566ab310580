#pragma once

#include "frontends/invocation/context.hpp"

/// Reaches the home's other projects.
namespace gitmem::inline invocation {

/// Brings the index of every project up to its files, and returns their slugs. A project for which
/// that fails is named on standard error and left out.
result<strings> catch_up_every_project(context& here);

/// The folder for a project that a record or another tool's store names. If there is no such
/// project, it is that of a new memory, which the first checkout of that name will take over.
result<fs::path> folder_for_name(std::string_view name, context& here);

}  // namespace gitmem::inline invocation
