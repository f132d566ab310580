// Linux only: sync_file_range.

#include "storage/os/durability.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "storage/os/files.hpp"

namespace gitmem::storage::inline os {

result<void> sync_files(const std::vector<fs::path>& paths) {
  // With all of them under way, the file system commits its own journal once and not for each.
  for (const auto& path : paths)
    if (const auto file = open_file(path, O_RDONLY))
      ::sync_file_range(file->get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  for (const auto& path : paths)
    if (const auto file = open_file(path, O_RDONLY); file && ::fdatasync(file->get()) != 0)
      return system_failure("write", path);
  return {};
}

}  // namespace gitmem::storage::inline os
