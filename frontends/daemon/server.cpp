#include "frontends/daemon/server.hpp"

#include <csignal>

#include <unistd.h>

#include "actors/engine.hpp"
#include "frontends/daemon/connections.hpp"
#include "frontends/daemon/failed_inputs.hpp"
#include "frontends/daemon/log.hpp"
#include "frontends/daemon/work_watcher.hpp"
#include "frontends/engine_client/address.hpp"
#include "messages/requests/upkeep.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/system.hpp"
#include "storage/repo/home.hpp"

namespace gitmem::daemon {
namespace {

using namespace std::chrono_literals;

constexpr int failures_before_setting_aside = 3;
constexpr auto before_returning_memory = 2s;
constexpr auto patience_with_last_replies = 2s;

std::optional<fs::path> transcript_of(const job& work) {
  const auto* catch_up = work.request.as<catch_up_request>();
  return catch_up != nullptr ? catch_up->transcript : std::nullopt;
}

class server {
 public:
  server(const serving& how, const workspace& base, storage::event_loop& loop, daemon_log log,
         storage::descriptor listener)
      : how_{how},
        base_{base},
        loop_{loop},
        log_{std::move(log)},
        clients_{loop_, std::move(listener),
                 [this](caller who, engine_client::call message) { take(who, std::move(message)); },
                 [this](caller who) { hung_up(who); }},
        work_watcher_{loop_, base, how.as_service, [this](const job& work) {
                        if (!leaving_)
                          start(work, {});
                      }} {}

  void stop() {
    leave("stopping, as asked");
    engine_.cancel();
  }

  void run() {
    say(format("started, as process {}", ::getpid()));
    if (how_.first_job)
      take({}, *how_.first_job);
    rest();
    loop_.run_until([this] { return leaving_ && jobs_ == 0; });
    loop_.after("last replies", patience_with_last_replies, [] {});
    loop_.run_until([this] { return clients_.is_flushed() || !loop_.has_timer("last replies"); });
  }

 private:
  void take(caller who, engine_client::call message) {
    std::visit(overloaded{[&](const job& work) { accept(work, who); },
                          [&](engine_client::status_call) { clients_.send(who, status()); },
                          [&](engine_client::follow_call) { followers_.insert(who); }},
               message);
  }

  void accept(const job& work, caller who) {
    const auto* catch_up = work.request.as<catch_up_request>();
    if (!work.in_background) {
      clients_.send(who, progress{work.project, "accepted"});
      awaited_[who] = work.id;
    } else if (catch_up != nullptr && catch_up->tool) {
      work_watcher_.note_hook(*catch_up->tool);
    }
    if (catch_up == nullptr || catch_up->delay == 0ms)
      return start(work, who);
    ++jobs_;
    loop_.after(work.id, catch_up->delay, [this, work, who] {
      --jobs_;
      start(work, who);
    });
  }

  void start(const job& work, caller who) {
    if (const auto input = transcript_of(work); input && is_failed_input(*input))
      return rest();
    ++jobs_;
    engine_.post(
        work,
        [this, who](const progress& step) {
          loop_.post([this, who, step] { clients_.send(who, step); });
        },
        [this, who, project = work.project,
         input = transcript_of(work)](const result<any_report>& outcome) {
          loop_.post([this, who, project, input, outcome] {
            if (input)
              count_failures(*input, outcome);
            finished(who, project, outcome);
          });
        });
  }

  void finished(caller who, const std::string& project, const result<any_report>& outcome) {
    --jobs_;
    awaited_.erase(who);
    clients_.send(who, outcome ? engine_client::response{*outcome}
                               : engine_client::response{outcome.error()});
    if (const auto text = describe_outcome(outcome); !text.empty())
      say(format("{}: {}", project, text));
    rest();
  }

  void hung_up(caller who) {
    followers_.erase(who);
    if (const auto unwanted = awaited_.extract(who))
      engine_.cancel(unwanted.mapped());
  }

  bool is_failed_input(const fs::path& input) const {
    const auto inputs = failed_inputs(base_.home);
    return contains(inputs, input, &failed_input::input);
  }

  void count_failures(const fs::path& input, const result<any_report>& outcome) {
    if (!outcome && outcome.error().code == errc::cancelled)
      return;
    if (!outcome && ++failures_[input] < failures_before_setting_aside)
      return;
    failures_.erase(input);
    if (!outcome && add_failed_input({input, outcome.error().message, now()}, base_.home))
      say(format("set aside for a day: {}", input.string()));
  }

  /// Each call postpones both timers, which do nothing while a job runs.
  void rest() {
    if (jobs_ == 0 && engine_client::current_build() != build_)
      return leave("leaving, since gitmem was upgraded or removed");
    loop_.after("trim", before_returning_memory, storage::system::return_free_memory);
    if (how_.as_service)
      return;
    const auto current = config::find_workspace(base_.env, base_.cwd).value_or(base_);
    loop_.after("idle", std::chrono::seconds{current.settings.daemon_idle_seconds}, [this] {
      if (jobs_ > 0 || !followers_.empty())
        loop_.after("idle", 1s, [this] { rest(); });
      else
        leave("leaving, with nothing to do");
    });
  }

  /// Whoever has connected by now is still served; later clients start a new daemon.
  void leave(std::string_view reason) {
    if (std::exchange(leaving_, true))
      return;
    say(reason);
    engine_client::withdraw_socket(base_.home);
    clients_.accept_waiting();
  }

  engine_client::daemon_status status() {
    return {::getpid(), base_.now, how_.as_service, work_watcher_.folder_count(),
            engine_.status().value_or(engine_status{})};
  }

  void say(std::string_view text) {
    const auto line = log_.write(text);
    for (const auto follower : followers_)
      clients_.send(follower, engine_client::log_line{line});
    if (how_.echo)
      how_.echo(line);
  }

  const serving& how_;
  workspace base_;
  storage::event_loop& loop_;
  daemon_log log_;
  std::string build_ = engine_client::current_build();
  std::size_t jobs_ = 0;
  bool leaving_ = false;
  std::map<caller, std::string> awaited_;
  std::set<caller> followers_;
  std::map<fs::path, int> failures_;
  actors::engine engine_;
  connections clients_;
  work_watcher work_watcher_;
};

}  // namespace

result<void> serve(const serving& how) {
  // An arena for each of its many threads would keep memory that an idle daemon should return.
  storage::system::share_heaps_between_threads();
  GITMEM_TRY(const auto base, config::find_workspace(how.env, "/"));
  GITMEM_CHECK(storage::create_home(base.home));
  const auto lock = storage::lock_file(engine_client::lock_path(base.home), 0ms);
  if (!lock)
    return lock.error().code == errc::timeout ? fail(errc::conflict, "a daemon is running already")
                                              : fail(lock.error());
  GITMEM_TRY(auto log, daemon_log::open(base));
  storage::event_loop loop;
  std::optional<server> running;
  // Before anybody can find the daemon. The loop, and so the action, runs only once there is one.
  for (const int number : {SIGTERM, SIGINT, SIGHUP})
    loop.on_signal(number, [&] { running->stop(); });
  GITMEM_TRY(auto listener, engine_client::listen_on_socket(base.home));
  running.emplace(how, base, loop, std::move(log), std::move(listener)).run();
  return {};
}

}  // namespace gitmem::daemon
