#pragma once

#include "config/sync_settings.hpp"
#include "messages/model/repo.hpp"

namespace gitmem::storage::inline state {

/// Changesets of many jobs share a commit, so the repo's own place says which settings hold.
config::sync_settings settings_of_repo(const fs::path& root);

}  // namespace gitmem::storage::inline state
