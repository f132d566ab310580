#ifdef __linux__

#include <charconv>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "storage/os/system.hpp"

namespace gitmem::storage::inline os::system {
namespace {

fs::path about(const process& other, std::string_view file) {
  return format("/proc/{}/{}", other.id, file);
}

fs::path target_of(const fs::path& link) {
  std::error_code gone;
  return fs::read_symlink(link, gone);
}

}  // namespace

bool has_desktop() {
  return std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
}

descriptor anonymous_file() {
  return descriptor{::memfd_create("gitmem", MFD_CLOEXEC)};
}

void start_flush(const descriptor& file) {
  ::sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool finish_flush(const descriptor& file, bool /*is_last*/) {
  return ::fdatasync(file.get()) == 0;
}

fs::path own_program() {
  constexpr std::string_view replaced = " (deleted)";
  const auto link = target_of("/proc/self/exe").string();
  return link.ends_with(replaced) ? link.substr(0, link.size() - replaced.size()) : link;
}

int close_other_descriptors(posix_spawn_file_actions_t& actions) {
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  return 0;
}

bool ends_within(pid_t child, std::chrono::milliseconds patience) {
  const descriptor handle{static_cast<int>(::syscall(SYS_pidfd_open, child, 0))};
  pollfd ended{handle.get(), POLLIN, 0};
  return !handle || ::poll(&ended, 1, static_cast<int>(patience.count())) > 0;
}

std::string process::name() const {
  return std::string{trim(read_file(about(*this, "comm")).value_or(""))};
}

fs::path process::folder() const {
  return target_of(about(*this, "cwd"));
}

std::string process::arguments() const {
  return read_file(about(*this, "cmdline")).value_or("");
}

std::vector<fs::path> process::open_files() const {
  std::vector<fs::path> files;
  std::error_code gone;
  for (fs::directory_iterator open{about(*this, "fd"), gone}, end; !gone && open != end;
       open.increment(gone))
    files.push_back(target_of(*open));
  return files;
}

std::vector<process> all_processes() {
  std::vector<process> all;
  for (const auto& name : list_folders("/proc"))
    if (process found;
        std::from_chars(name.data(), name.data() + name.size(), found.id).ec == std::errc{})
      all.push_back(found);
  return all;
}

void reserve_heap() {
  constexpr std::size_t page = 4096;
  constexpr std::size_t usually_needed = 96 * page;
  ::mallopt(M_TOP_PAD, 8 << 20);
  ::mallopt(M_MMAP_THRESHOLD, 8 << 20);
  const std::unique_ptr<void, void (*)(void*)> block{std::aligned_alloc(page, usually_needed),
                                                     std::free};
  ::madvise(block.get(), usually_needed, MADV_POPULATE_WRITE);
}

void share_heaps_between_threads() {
  ::mallopt(M_ARENA_MAX, 2);
}

void return_free_memory() {
  ::malloc_trim(0);
}

}  // namespace gitmem::storage::inline os::system

#endif
