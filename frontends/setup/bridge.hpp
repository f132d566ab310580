#pragma once

#include "config/workspace.hpp"
#include "frontends/setup/blocks.hpp"

/// The instruction files that can hold a block of facts, for agents that have no hooks.
namespace gitmem::setup {

/// The instruction files that agents read in a project, relative to its top.
strings instruction_files();
/// Those that the installed agents read in every project.
std::vector<fs::path> global_instruction_files(const environment& env);
/// Every instruction file in or below a folder. Follows no link to a folder.
std::vector<fs::path> find_instruction_files(const fs::path& folder);

/// The file that a target means: a path in the project, or an agent's name. Refuses one that leads
/// out of the project, since a repository may hold a stranger's symlink.
result<fs::path> bridge_file(std::string_view target, const workspace& where);

}  // namespace gitmem::setup
