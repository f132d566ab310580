#pragma once

#include <chrono>

#include <spawn.h>

#include "config/system.hpp"
#include "storage/os/files.hpp"

/// What Linux and macOS each do in their own way, in `linux.cpp` and `macos.cpp`.
namespace gitmem::storage::inline os::system {

inline constexpr auto curl_library = config::is_macos ? "libcurl.4.dylib" : "libcurl.so.4";
/// Shows a file in the desktop's program for it.
inline constexpr auto opener = config::is_macos ? "open" : "xdg-open";
bool has_desktop();

/// An empty file without a name.
descriptor anonymous_file();

/// Sends the file's data on its way to the disk.
void start_flush(const descriptor& file);
/// Waits for that. Only after the last of several files are they all safe from a loss of power.
bool finish_flush(const descriptor& file, bool is_last = true);

/// The running program's file, also once an upgrade has replaced it.
fs::path own_program();
/// Has a child start with its three standard streams alone. Returns the flags that this needs.
int close_other_descriptors(posix_spawn_file_actions_t& actions);
/// Waits for a child to end, and leaves its status to be collected. A signal may cut that short.
bool ends_within(pid_t child, std::chrono::milliseconds patience);

/// Another process. What cannot be seen of it is empty.
struct process {
  pid_t id = 0;

  std::string name() const;
  fs::path folder() const;
  /// With a null byte after each.
  std::string arguments() const;
  std::vector<fs::path> open_files() const;
};
std::vector<process> all_processes();

/// For a process that ends within moments: gets its first memory at once, and not page by page.
void reserve_heap();
/// For a long-lived process with many threads: call the first before any starts.
void share_heaps_between_threads();
void return_free_memory();

}  // namespace gitmem::storage::inline os::system
