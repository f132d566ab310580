#pragma once

#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

/// A backup of a whole home. It is laid out as a home is, with a bundle in place of each repo.
namespace gitmem::storage::inline repo {

struct home_backup {
  std::size_t files = 0;
  strings projects;
  /// The repos of the folder's last backup that were not replaced but kept, and where they are.
  strings kept;
  fs::path earlier;
};

/// `folder` must be new, empty or a backup of this home. One that does not say whose it is, is
/// kept, and so is the backup of a project that has been deleted since.
result<home_backup> write_home_backup(const config::home& home, const fs::path& folder);
bool is_home_backup(const fs::path& folder);
/// Whether the first export to the folder never ended, so that repos may be missing.
bool is_unfinished_backup(const fs::path& folder);

/// The user's repo if there is one, and each project's.
std::vector<repo_ref> repos_in(const config::home& home);

/// Takes over which checkout is which project, where the home does not say so itself, and the
/// settings if it has none. False if it has others, which stay.
result<bool> restore_settings(const config::home& backup, const config::home& home);

}  // namespace gitmem::storage::inline repo
