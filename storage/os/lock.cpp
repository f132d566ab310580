#include "storage/os/lock.hpp"

#include <algorithm>
#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>

namespace gitmem::storage::inline os {

result<descriptor> lock_file(const fs::path& path, std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  GITMEM_TRY(auto file, open_file(path, O_RDWR | O_CREAT));
  // flock(2) has no timeout of its own, and a stopped holder must not hang everyone else.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 200us; ::flock(file.get(), LOCK_EX | LOCK_NB) != 0;
       pause = std::min(2 * pause, 5000us)) {
    if (errno != EWOULDBLOCK && errno != EINTR)
      return system_failure("lock", path);
    if (std::chrono::steady_clock::now() >= deadline)
      return fail(errc::timeout, "another gitmem process holds {}; try again when it has finished",
                  path.string());
    std::this_thread::sleep_for(pause);
  }
  return file;
}

}  // namespace gitmem::storage::inline os
