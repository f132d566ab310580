#pragma once

#include <map>

#include "messages/error.hpp"
#include "messages/repo.hpp"
#include "messages/text.hpp"

/// A full backup: `backup-manifest.json`, and a repo's files under `snapshot/`.
namespace gitmem::storage {

/// False for git's own files, for indexes, and for what only a running writer or this clone's sync
/// needs.
bool is_repo_content(std::string_view path);
/// Those that are, local ones included.
strings list_repo_files(const repo_ref& repo);

/// Copies the repo as it is between two writes. `folder` must be new, empty or an earlier backup.
result<strings> write_bundle(const repo_ref& repo, const fs::path& folder);

/// Whose backup the folder is. UMX 0.9.2 wrote only projects'.
repo_kind kind_of_bundle(const fs::path& folder);

/// The backup's files by their paths in a repo. Refuses it whole if one is missing, is a symlink or
/// would lie outside the repo or in `.git`.
result<std::map<std::string, fs::path>> read_bundle(const fs::path& folder);

/// Refuses a path from a manifest unless it names a plain file inside `folder`, through no symlink.
result<fs::path> file_within(const fs::path& folder, std::string_view listed);

/// Refuses a folder inside the memory home.
result<void> check_outside(const fs::path& folder, const fs::path& home);

}  // namespace gitmem::storage
