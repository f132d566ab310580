#pragma once

#include <map>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// A full backup: `backup-manifest.json`, and a repo's files under `snapshot/`.
namespace gitmem::storage::inline repo {

/// False for git's own files, for indexes, and for what only a running writer or this clone's sync
/// needs.
bool is_repo_content(std::string_view path);
/// Those that are, local ones included.
strings list_repo_files(const repo_ref& repo);

/// What a backup says of itself.
struct bundle_label {
  repo_kind repo = repo_kind::project;  ///< UMX 0.9.2 wrote only projects'.
  std::string name;                     ///< Of the repo's folder.
  std::string id;                       ///< Empty if an earlier release wrote it.
  std::string synced;                   ///< The remote's last commit that the repo had taken in.

  /// Whether the repo wrote this very backup, or was restored from it.
  bool belongs_to(const repo_ref& owner) const;
};
/// Nothing unless the folder holds a whole backup.
std::optional<bundle_label> label_of_bundle(const fs::path& folder);
/// Whether the folder holds nothing, or only what a first export leaves when it is killed.
bool holds_no_backup_yet(const fs::path& folder);

/// Copies the repo as it is between two writes. Whenever the process dies, the folder holds the
/// backup that it held, or the new one.
result<strings> replace_bundle(const repo_ref& repo, const fs::path& folder);
result<void> copy_bundle(const fs::path& from, const fs::path& to);

/// A new folder inside a backup, for what an export may not replace.
fs::path folder_for_earlier(const fs::path& backup);

struct written_bundle {
  strings paths;
  std::optional<fs::path> earlier;  ///< Where the folder's last backup went, if it was kept.
};
/// `folder` must be new, empty or a backup of this repo. One that does not say whose it is, is
/// kept.
result<written_bundle> write_bundle(const repo_ref& repo, const fs::path& folder);

/// The backup's files by their paths in a repo. Refuses it whole if one is missing, is a symlink or
/// would lie outside the repo or in `.git`.
result<std::map<std::string, fs::path>> read_bundle(const fs::path& folder);

/// Refuses a path from a manifest unless it names a plain file inside `folder`, through no symlink.
result<fs::path> file_within(const fs::path& folder, std::string_view listed);

/// Refuses a folder inside the memory home.
result<void> check_outside(const fs::path& folder, const fs::path& home);

}  // namespace gitmem::storage::inline repo
