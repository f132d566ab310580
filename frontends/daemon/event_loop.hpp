#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "messages/base/time.hpp"
#include "storage/os/files.hpp"

/// Waits for descriptors and timers on the daemon's own thread.
namespace gitmem::daemon {

/// Waits for descriptors and timers on one thread. With nothing due it does not wake.
class event_loop {
 public:
  using action = std::function<void()>;
  using clock = std::chrono::steady_clock;

  event_loop();

  /// `events` are `poll`'s. Watching a descriptor again replaces the earlier watch.
  void watch(int descriptor, short events, action ready);
  void unwatch(int descriptor) { watches_.erase(descriptor); }
  /// Replaces the timer of the same name, so a burst of calls runs the action once.
  void after(const std::string& name, clock::duration delay, action due);
  bool has_timer(const std::string& name) const { return timers_.contains(name); }
  /// The only call that other threads may make.
  void post(action work);

  void run_until(const std::function<bool()>& finished);

 private:
  struct watched {
    short events = 0;
    action ready;
  };
  struct timer {
    clock::time_point due;
    action run;
  };

  int milliseconds_to_wait() const;
  void run_timers();
  void run_posted();

  std::map<int, watched> watches_;
  std::map<std::string, timer> timers_;
  storage::descriptor wake_;
  std::mutex posted_mutex_;
  std::vector<action> posted_;
};

}  // namespace gitmem::daemon
