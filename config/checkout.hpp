#pragma once

#include <string>

#include "messages/model/repo.hpp"

/// Finds the checkout around a folder, and what identifies it.
namespace gitmem::config {

/// What the files around a directory say about the project that it belongs to.
struct checkout {
  fs::path top;   ///< Empty if there is neither a git repository nor a marker above.
  fs::path main;  ///< Where a linked worktree or a clone of a local path comes from; else `top`.
  std::string marker;  ///< The slug in `.umx-project`, unchecked.
  std::string remote;  ///< Normalised.
  /// Tells this repository from any other on the machine, wherever it is moved. Empty without one.
  std::string birthmark;
  std::string branch;  ///< Empty when detached.
};

/// Starts no process. A repository or marker in `user_home` does not reach into its subfolders.
checkout find_checkout(const fs::path& directory, const fs::path& user_home);

/// When a file or folder was made, and when it was last moved or changed.
timestamp birth_of(const fs::path& path);
timestamp last_change_of(const fs::path& path);
timestamp birth_in(std::string_view birthmark);

/// Absolute, without links and without a final slash, as far as the path exists.
fs::path resolved(const fs::path& path);

/// `host/owner/name` for every spelling of a remote's URL, and without its credentials.
std::string normalise_remote(std::string_view url);

/// A valid slug for any name.
std::string slug_from(std::string_view name);
bool is_valid_slug(std::string_view slug);

}  // namespace gitmem::config
