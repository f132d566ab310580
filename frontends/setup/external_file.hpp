#pragma once

#include <functional>
#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// Files that belong to the user or to another program.
namespace gitmem::setup {

/// From a file's text to what it should be. The empty text stands for no file.
using rewrite = std::function<result<std::string>(const std::string& text)>;

enum class file_outcome { unchanged, created, updated, deleted };
constexpr auto names_of(file_outcome) {
  return names("unchanged", "created", "updated", "deleted");
}

struct rewrite_options {
  bool dry_run = false;
  bool for_owner_only = false;  ///< The mode of a new file, in which an agent may later keep keys.
  bool with_backup = false;
  std::optional<std::string> when_emptied;  ///< What to leave, instead of deleting the file.
};

/// The end of a chain of symlinks, even if nothing is there yet.
fs::path target_of(fs::path file);

/// The empty text if there is no such file. Refuses what is no regular file or is too large.
result<std::string> read_external_file(const fs::path& file);

/// Writes only if the text changes. The mode stays, a symlink stays a symlink, and a read-only file
/// is left alone. Errors name the file.
result<file_outcome> rewrite_file(const fs::path& file, const rewrite& change,
                                  const rewrite_options& options = {});

/// Where `with_backup` puts the old text.
fs::path backup_of(const fs::path& file);

}  // namespace gitmem::setup
