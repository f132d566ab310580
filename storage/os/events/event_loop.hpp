#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "messages/base/time.hpp"
#include "storage/os/files.hpp"

struct uv_loop_s;

/// Waits for sockets, timers, signals and changed files, with libuv.
namespace gitmem::storage::inline os {

enum class socket_interest { reading, reading_and_writing };

enum class folder_event {
  written,
  came_or_went,
};

/// Runs actions on one thread. With nothing due it does not wake.
class event_loop {
 public:
  using action = std::function<void()>;
  using clock = std::chrono::steady_clock;
  /// What it stands for ends with it. It must not outlive the loop.
  using subscription = std::shared_ptr<void>;

  event_loop();
  event_loop(const event_loop&) = delete;
  event_loop& operator=(const event_loop&) = delete;
  ~event_loop();

  /// Watching a socket again replaces the earlier watch. It must be unwatched before it is closed.
  void watch(int socket, socket_interest interest, action ready);
  void unwatch(int socket) { sockets_.erase(socket); }
  /// Replaces the timer of the same name, so a burst of calls runs the action once.
  void after(const std::string& name, clock::duration delay, action due);
  bool has_timer(const std::string& name) const { return timers_.contains(name); }
  void on_signal(int number, action caught);
  /// Tells the names of the folder's entries, or its own if it goes. Empty if it cannot be watched.
  subscription watch_folder(const fs::path& folder,
                            std::function<void(const fs::path& name, folder_event)> changed);
  /// The only call that other threads may make.
  void post(action work);

  void run_until(const std::function<bool()>& finished);

 private:
  void run_posted();

  std::unique_ptr<uv_loop_s> loop_;
  std::map<int, subscription> sockets_;
  std::map<std::string, subscription> timers_;
  std::vector<subscription> signals_;
  subscription wake_;
  std::mutex posted_mutex_;
  std::vector<action> posted_;
};

}  // namespace gitmem::storage::inline os
