#include "storage/os/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace gitmem::storage::inline os {

result<mapped_file> mapped_file::open(const fs::path& path) {
  GITMEM_TRY(const auto file, open_file(path, O_RDONLY));
  const auto end = ::lseek(file.get(), 0, SEEK_END);
  if (end == 0)
    return mapped_file{};
  const auto size = static_cast<std::size_t>(end);
  void* start = end < 0 ? MAP_FAILED : ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED)
    return system_failure("read", path);
  mapped_file mapped;
  mapped.start_ = {static_cast<const char*>(start),
                   [start, size](const char* /*same*/) { ::munmap(start, size); }};
  mapped.size_ = size;
  return mapped;
}

}  // namespace gitmem::storage::inline os
