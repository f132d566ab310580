#ifdef __APPLE__

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <malloc/malloc.h>
#include <sys/event.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "storage/os/system.hpp"

namespace gitmem::storage::inline os::system {
namespace {

/// For libproc's calls that fill a list: without one they tell its size, and both count bytes.
template <class Item>
std::vector<Item> listed_by(const auto& fill) {
  constexpr int item_bytes = sizeof(Item);
  constexpr int room_to_grow = 64;
  const auto count = [](int bytes) {
    return static_cast<std::size_t>(std::max(bytes, 0) / item_bytes);
  };
  const int bytes = std::max(fill(nullptr, 0), 0) + (room_to_grow * item_bytes);
  std::vector<Item> items(count(bytes));
  items.resize(count(fill(items.data(), bytes)));
  return items;
}

}  // namespace

bool has_desktop() {
  return std::getenv("SSH_CONNECTION") == nullptr;
}

descriptor anonymous_file() {
  std::error_code unset;
  auto name = (fs::temp_directory_path(unset) / "gitmem.XXXXXX").string();
  descriptor file{::mkostemp(name.data(), O_CLOEXEC)};
  if (file)
    ::unlink(name.c_str());
  return file;
}

void start_flush(const descriptor& /*file*/) {}

// `fsync` only reaches the drive's cache, and a network's file system knows no `F_FULLFSYNC`.
bool finish_flush(const descriptor& file, bool is_last) {
  return (is_last && ::fcntl(file.get(), F_FULLFSYNC) == 0) || ::fsync(file.get()) == 0;
}

fs::path own_program() {
  std::array<char, PATH_MAX> started_as{};
  auto size = static_cast<std::uint32_t>(started_as.size());
  ::_NSGetExecutablePath(started_as.data(), &size);
  std::error_code unreadable;
  return fs::weakly_canonical(started_as.data(), unreadable);
}

int close_other_descriptors(posix_spawn_file_actions_t& /*actions*/) {
  return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

bool ends_within(pid_t child, std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  const descriptor queue{::kqueue()};
  struct kevent ended{};
  EV_SET(&ended, static_cast<std::uintptr_t>(child), EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  const timespec limit{patience / 1s, std::chrono::nanoseconds{patience % 1s}.count()};
  // A child that has ended already cannot be watched, which comes back as an event too.
  return !queue || ::kevent(queue.get(), &ended, 1, &ended, 1, &limit) > 0;
}

std::string process::name() const {
  std::array<char, PATH_MAX> found{};
  ::proc_name(id, found.data(), found.size());
  return found.data();
}

fs::path process::folder() const {
  proc_vnodepathinfo found{};
  ::proc_pidinfo(id, PROC_PIDVNODEPATHINFO, 0, &found, sizeof found);
  return found.pvi_cdir.vip_path;
}

std::string process::arguments() const {
  std::array question{CTL_KERN, KERN_PROCARGS2, id};
  std::string found(ARG_MAX, '\0');
  auto size = found.size();
  if (::sysctl(question.data(), question.size(), found.data(), &size, nullptr, 0) != 0)
    return "";
  found.resize(size);
  return found;
}

std::vector<fs::path> process::open_files() const {
  std::vector<fs::path> files;
  for (const auto& open : listed_by<proc_fdinfo>([this](void* list, int bytes) {
         return ::proc_pidinfo(id, PROC_PIDLISTFDS, 0, list, bytes);
       }))
    if (vnode_fdinfowithpath found{};
        open.proc_fdtype == PROX_FDTYPE_VNODE &&
        ::proc_pidfdinfo(id, open.proc_fd, PROC_PIDFDVNODEPATHINFO, &found, sizeof found) > 0)
      files.emplace_back(found.pvip.vip_path);
  return files;
}

std::vector<process> all_processes() {
  std::vector<process> all;
  for (const auto id : listed_by<pid_t>(
           [](void* list, int bytes) { return ::proc_listpids(PROC_ALL_PIDS, 0, list, bytes); }))
    all.push_back({id});
  return all;
}

void reserve_heap() {}

void share_heaps_between_threads() {}

void return_free_memory() {
  ::malloc_zone_pressure_relief(nullptr, 0);
}

}  // namespace gitmem::storage::inline os::system

#endif
