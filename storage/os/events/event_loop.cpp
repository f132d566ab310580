#include "storage/os/events/event_loop.hpp"

#include <uv.h>

namespace gitmem::storage::inline os {
namespace {

/// One of libuv's handles with what it calls. libuv frees it only after the current round, so an
/// action may end its own subscription.
template <class Handle, class Action = event_loop::action>
struct handle_with : Handle {
  Action act;

  /// Empty if `init` fails.
  static std::shared_ptr<handle_with> make(Action act, const auto& init) {
    auto made = std::make_unique<handle_with>(Handle{}, std::move(act));
    if (init(made.get()) != 0)
      return nullptr;
    made->data = made.get();
    return {made.release(), [](handle_with* ended) {
              uv_close(reinterpret_cast<uv_handle_t*>(static_cast<Handle*>(ended)),
                       [](uv_handle_t* closed) { delete static_cast<handle_with*>(closed->data); });
            }};
  }

  /// A copy is called, since an action may replace itself.
  static void call(Handle* fired, auto... arguments) {
    Action{static_cast<handle_with*>(fired)->act}(arguments...);
    uv_stop(fired->loop);  // It may have finished the work, so the loop must not go on to wait.
  }
};

using socket_watch = handle_with<uv_poll_t>;
using timer = handle_with<uv_timer_t>;
using signal_watch = handle_with<uv_signal_t>;
using wake_up = handle_with<uv_async_t>;
using folder_watch = handle_with<uv_fs_event_t, std::function<void(const fs::path&, folder_event)>>;

}  // namespace

event_loop::event_loop() : loop_{std::make_unique<uv_loop_t>()} {
  uv_loop_init(loop_.get());
  wake_ = wake_up::make([this] { run_posted(); },
                        [this](uv_async_t* made) {
                          return uv_async_init(loop_.get(), made,
                                               [](uv_async_t* fired) { wake_up::call(fired); });
                        });
}

event_loop::~event_loop() {
  sockets_.clear();
  timers_.clear();
  signals_.clear();
  wake_.reset();
  uv_run(loop_.get(), UV_RUN_NOWAIT);
  uv_loop_close(loop_.get());
}

void event_loop::watch(int socket, socket_interest interest, action ready) {
  auto& kept = sockets_[socket];
  if (!kept)
    kept = socket_watch::make(
        {}, [&](uv_poll_t* made) { return uv_poll_init(loop_.get(), made, socket); });
  if (auto* watched = static_cast<socket_watch*>(kept.get())) {
    watched->act = std::move(ready);
    uv_poll_start(watched,
                  interest == socket_interest::reading ? UV_READABLE : UV_READABLE | UV_WRITABLE,
                  [](uv_poll_t* fired, int, int) { socket_watch::call(fired); });
  }
}

void event_loop::after(const std::string& name, clock::duration delay, action due) {
  const auto started = timer::make(
      [this, name, due = std::move(due)] {
        timers_.erase(name);
        due();
      },
      [this](uv_timer_t* made) { return uv_timer_init(loop_.get(), made); });
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::max(delay, {}));
  uv_update_time(loop_.get());
  uv_timer_start(
      started.get(), [](uv_timer_t* fired) { timer::call(fired); },
      static_cast<std::uint64_t>(wait.count()), 0);
  timers_[name] = started;
}

void event_loop::on_signal(int number, action caught) {
  const auto started = signal_watch::make(
      std::move(caught), [this](uv_signal_t* made) { return uv_signal_init(loop_.get(), made); });
  if (started)
    uv_signal_start(
        started.get(), [](uv_signal_t* fired, int) { signal_watch::call(fired); }, number);
  signals_.push_back(started);
}

event_loop::subscription event_loop::watch_folder(
    const fs::path& folder, std::function<void(const fs::path& name, folder_event)> changed) {
  const auto started = folder_watch::make(std::move(changed), [this](uv_fs_event_t* made) {
    return uv_fs_event_init(loop_.get(), made);
  });
  const uv_fs_event_cb tell = [](uv_fs_event_t* fired, const char* name, int events, int) {
    if (name != nullptr)
      folder_watch::call(fired, fs::path{name},
                         events == UV_RENAME ? folder_event::came_or_went : folder_event::written);
  };
  return uv_fs_event_start(started.get(), tell, folder.c_str(), 0) == 0 ? started : nullptr;
}

void event_loop::post(action work) {
  const std::scoped_lock lock{posted_mutex_};
  posted_.push_back(std::move(work));
  uv_async_send(static_cast<wake_up*>(wake_.get()));
}

void event_loop::run_until(const std::function<bool()>& finished) {
  while (!finished())
    uv_run(loop_.get(), UV_RUN_ONCE);
}

void event_loop::run_posted() {
  std::vector<action> work;
  {
    const std::scoped_lock lock{posted_mutex_};
    work.swap(posted_);
  }
  for (const auto& run : work)
    run();
}

}  // namespace gitmem::storage::inline os
