#pragma once

#include "config/workspace.hpp"

/// The files in which records wait, inside a project, for someone who can write to the home.
namespace gitmem::storage::inline state {

/// Whether this process can create files in the home, which a sandbox may forbid.
bool can_write_home(const workspace& where);

/// Writes a record into the checkout, in a folder that git ignores, and returns its file.
result<fs::path> leave_pending(const workspace& where, std::string_view content);

/// The registered checkouts, and the folders that the settings name.
std::vector<fs::path> usual_pending_roots(const workspace& where);

/// gitmem's and MemoryOS's records in and under the folders, each once. Archives, hidden folders
/// and dependencies are not looked into.
std::vector<fs::path> find_pending(const std::vector<fs::path>& roots);

/// Moves the record into `archive/` beside it, where it replaces nothing.
result<void> archive_pending(const fs::path& file);

}  // namespace gitmem::storage::inline state
