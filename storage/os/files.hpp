#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Reads, replaces and lists files, with errors that name the path.
namespace gitmem::storage::inline os {

/// Owns a file descriptor.
class descriptor {
 public:
  descriptor() = default;
  explicit descriptor(int number) : number_{number} {}
  descriptor(descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  descriptor& operator=(descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// "cannot `verb` `path`: …" for the current `errno`; `not_found` if there is no such file.
tl::unexpected<error> system_failure(std::string_view verb, const fs::path& path);

/// `open(2)`, closed on exec. With `O_CREAT` it also makes the folders above.
result<descriptor> open_file(const fs::path& path, int flags);
result<void> write_all(const descriptor& file, std::string_view bytes, const fs::path& path);
/// Reads to the end of a file or a pipe, and refuses more than `limit` bytes.
result<std::string> read_all(int file, const fs::path& path, std::size_t limit);

result<std::string> read_file(const fs::path& path, std::size_t limit);
/// Up to `limits::whole_file`.
result<std::string> read_file(const fs::path& path);
/// At most so many of its first bytes.
result<std::string> read_start(const fs::path& path, std::size_t bytes);
/// For files whose absence means that they are empty. A failed read is still an error.
result<std::string> read_file_or_empty(const fs::path& path);

/// Readers see the old content or the new, never a part. Follows a symlink and keeps the mode.
result<void> replace_file(const fs::path& path, std::string_view content);
/// One `write(2)` at the end of the file, so that parallel writers do not interleave.
result<void> append_to_file(const fs::path& path, std::string_view content);
result<void> make_folders(const fs::path& path);

/// Nothing unless the path is, or points to, a regular file.
std::optional<file_stamp> stamp_of(const fs::path& path);
bool is_folder(const fs::path& path);

enum class depth { one_level, recursive };
/// The sorted paths, relative to `folder`, of its files that end in `suffix`.
strings list_files(const fs::path& folder, std::string_view suffix, depth how = depth::one_level);
/// The sorted names of the folders in `folder`.
strings list_folders(const fs::path& folder);

/// Waits until those of these files that exist are on disk. That costs little more than one would.
result<void> sync_files(const std::vector<fs::path>& paths);

}  // namespace gitmem::storage::inline os
