#include "storage/os/staging.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "config/paths.hpp"
#include "messages/base/id.hpp"

namespace gitmem::storage::inline os {
namespace {

constexpr std::size_t largest_in_memory = std::size_t{512} << 10;
constexpr std::chrono::hours abandoned_after{6};

}  // namespace

result<void> staged_writer::write(std::string_view bytes) {
  buffer_ += bytes;
  size_ += bytes.size();
  return buffer_.size() > largest_in_memory ? spill() : result<void>{};
}

result<void> staged_writer::spill() {
  if (!path_) {
    path_ = {new fs::path{repo_.root / config::layout::staging / new_id()},
             [](const fs::path* path) {
               ::unlink(path->c_str());
               delete path;
             }};
    GITMEM_TRY(file_, open_file(*path_, O_WRONLY | O_CREAT | O_EXCL));
  }
  return write_all(file_, std::exchange(buffer_, {}), *path_);
}

result<std::variant<std::string, staged_file>> staged_writer::finish() && {
  if (!path_)
    return std::move(buffer_);
  GITMEM_CHECK(spill());
  return std::move(path_);
}

void sweep_staging(const repo_ref& repo) {
  const auto folder = repo.root / config::layout::staging;
  const std::chrono::nanoseconds cutoff = (system_time() - abandoned_after).time_since_epoch();
  for (const auto& name : list_files(folder, ""))
    if (const auto stamp = stamp_of(folder / name); stamp && stamp->modified_ns < cutoff.count())
      ::unlink((folder / name).c_str());
}

}  // namespace gitmem::storage::inline os
