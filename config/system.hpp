#pragma once

#include <cstdint>
#include <optional>

#include <sys/stat.h>

#include "messages/model/repo.hpp"

/// What differs between Linux and macOS, as far as this layer needs it. The rest is in
/// `storage/os/system.hpp`.
namespace gitmem::config {

#ifdef __APPLE__
inline constexpr bool is_macos = true;
#else
inline constexpr bool is_macos = false;
#endif

/// This process's variables, each as `NAME=VALUE`, and then a null pointer.
char** process_variables();

/// When the content changed.
timespec modification_time(const struct stat& status);
/// When anything changed, which no program can set back.
timespec change_time(const struct stat& status);

/// An inode's number is used again, but not with the same time of birth.
struct file_birth {
  std::uint64_t inode = 0;
  timespec time{};  ///< Zero where the file system keeps none.
};
std::optional<file_birth> file_birth_of(const fs::path& path);

}  // namespace gitmem::config
