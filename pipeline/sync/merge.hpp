#pragma once

#include <optional>
#include <set>

#include "messages/base/time.hpp"
#include "messages/requests/sync.hpp"
#include "pipeline/sync/versions.hpp"
#include "storage/git/git_objects.hpp"

/// Merges two states of a repo.
namespace gitmem::sync {

struct merge_options {
  repo_kind repo = repo_kind::project;
  timestamp now;                     ///< The date of fact lines that were typed without one.
  std::optional<merge_side> prefer;  ///< Decides what cannot be merged.
  /// Unless we have changed a fact too, their fact files are taken byte for byte.
  bool theirs_is_reviewed = false;
};

struct merged_tree {
  storage::file_tree files;
  strings unmerged;  ///< Paths that both sides changed irreconcilably. They keep our version.
  arrivals arrived;  ///< Compared with ours.
};

/// Merges two trees of a memory repo: facts by id, records by line and the rest as prose. It never
/// writes a conflict marker, and but for `prefer` it does not matter which side is ours.
result<merged_tree> merge_trees(const versions<storage::file_tree>& trees,
                                storage::blob_store& blobs, const merge_options& options);

using maybe_file = std::optional<storage::stored_file>;

maybe_file file_at(const storage::file_tree& tree, std::string_view path);
void set_file(storage::file_tree& tree, const std::string& path, const maybe_file& file);
/// Empty for a file that the tree lacks.
result<std::string> content_at(const storage::file_tree& tree, std::string_view path,
                               const storage::blob_store& blobs);
/// The ids of the sessions that a tree has purged.
result<std::set<std::string>> purged_in(const storage::file_tree& tree,
                                        const storage::blob_store& blobs);
/// The sorted paths at which two trees differ.
strings differing_paths(const storage::file_tree& one, const storage::file_tree& other);

}  // namespace gitmem::sync
