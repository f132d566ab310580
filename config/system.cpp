#include "config/system.hpp"

#include <fcntl.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

namespace gitmem::config {

#ifdef __APPLE__

char** process_variables() {
  return *::_NSGetEnviron();
}

timespec modification_time(const struct stat& status) {
  return status.st_mtimespec;
}

timespec change_time(const struct stat& status) {
  return status.st_ctimespec;
}

std::optional<file_birth> file_birth_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0)
    return std::nullopt;
  return file_birth{status.st_ino, status.st_birthtimespec};
}

#else

char** process_variables() {
  return environ;
}

timespec modification_time(const struct stat& status) {
  return status.st_mtim;
}

timespec change_time(const struct stat& status) {
  return status.st_ctim;
}

std::optional<file_birth> file_birth_of(const fs::path& path) {
  struct statx status{};
  if (::statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &status) != 0)
    return std::nullopt;
  return file_birth{status.stx_ino, {status.stx_btime.tv_sec, status.stx_btime.tv_nsec}};
}

#endif

}  // namespace gitmem::config
