#pragma once

#include "messages/model/repo.hpp"

/// Each export gets a new id, and a memory lists the ids of the backups that it wrote or was
/// restored from. It holds all that those held, so it may replace them, and no others.
namespace gitmem::storage::inline state {

inline constexpr auto repo_backup_ids = "local/backup-ids";
inline constexpr auto home_backup_ids = "state/backup-ids";

bool lists_backup(const fs::path& list, std::string_view id);

/// An id for the backup that replaces the one with `earlier`. On a full disk, where a backup is
/// most wanted, it is the same again.
std::string next_backup_id(const fs::path& list, const std::string& earlier);

}  // namespace gitmem::storage::inline state
