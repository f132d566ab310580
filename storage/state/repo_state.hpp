#pragma once

#include "config/sync_settings.hpp"
#include "messages/model/repo.hpp"

/// What can be told of a memory repo without opening it with git.
namespace gitmem::storage::inline state {

/// Changesets of many jobs share a commit, so the repo's own place says which settings hold.
config::sync_settings settings_of_repo(const fs::path& root);

/// Whether a write is under way, or was when its process died.
bool has_pending_journal(const repo_ref& repo);
/// Changes with every write to the repo, by any process. Nothing before the first.
std::optional<fs::file_time_type> last_write_to(const repo_ref& repo);

}  // namespace gitmem::storage::inline state
