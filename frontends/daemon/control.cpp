#include "frontends/daemon/control.hpp"

#include <csignal>
#include <thread>

#include <unistd.h>

#include "config/limits.hpp"
#include "config/workspace.hpp"
#include "frontends/daemon/job_queue.hpp"
#include "frontends/engine_client/connection.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/process.hpp"

namespace gitmem::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto answer_patience = 5s;
/// A daemon that is leaving may have a large write in hand.
constexpr auto change_over_patience = 60s;

/// Tries until the attempt stops failing with `passing`.
template <class Attempt>
auto keep_trying(std::chrono::seconds patience, errc passing, Attempt attempt) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  auto outcome = attempt();
  for (; !outcome && outcome.error().code == passing && std::chrono::steady_clock::now() < deadline;
       outcome = attempt())
    std::this_thread::sleep_for(10ms);
  return outcome;
}

bool is_outdated(const config::home& home) {
  const auto socket = engine_client::connect_to_daemon(home);
  return !socket && socket.error().code == errc::conflict;
}

}  // namespace

result<engine_client::daemon_status> ask_status(const environment& env) {
  GITMEM_TRY(auto line, engine_client::connection::open(
                            config::home::of(env), engine_client::status_call{}, answer_patience));
  const auto answer = line.receive(answer_patience);
  if (!answer)
    return fail(errc::not_found, "the daemon has just left");
  const auto* status = *answer ? std::get_if<engine_client::daemon_status>(&**answer) : nullptr;
  if (status == nullptr)
    return fail(errc::timeout, "the daemon does not answer; 'gitmem daemon stop' ends it");
  return *status;
}

result<engine_client::daemon_status> start_daemon(const environment& env) {
  if (auto running = ask_status(env))
    return running;
  GITMEM_CHECK(config::find_workspace(env, "/"));
  if (is_outdated(config::home::of(env)))
    GITMEM_CHECK(stop_daemon(env));
  GITMEM_CHECK(storage::start_detached(
      {.arguments = {engine_client::engine_program(), "daemon", "run"}, .cwd = "/", .env = env}));
  return keep_trying(2 * answer_patience, errc::not_found, [&] { return ask_status(env); })
      .map_error([](const error&) {
        return error{errc::io, "the daemon did not start; 'gitmem daemon run' shows why"};
      });
}

result<bool> stop_daemon(const environment& env) {
  const auto home = config::home::of(env);
  if (!storage::is_folder(home.state()) || storage::lock_file(engine_client::lock_path(home), 0ms))
    return false;
  // Only a listening daemon is known to have written its own pid. Any other is starting or leaving.
  const auto asked = keep_trying(change_over_patience, errc::not_found, [&]() -> result<void> {
    const auto socket = engine_client::connect_to_daemon(home);
    if (!socket && socket.error().code == errc::not_found)
      return storage::lock_file(engine_client::lock_path(home), 0ms) ? result<void>{}
                                                                     : fail(socket.error());
    if (const auto identity = engine_client::read_identity(home); identity && identity->pid > 1)
      ::kill(identity->pid, SIGTERM);
    return {};
  });
  const auto stopped =
      engine_client::read_identity(home).value_or(engine_client::daemon_identity{}).pid;
  GITMEM_CHECK(asked);
  // A hook may start the next daemon before this sees the lock free.
  GITMEM_CHECK(keep_trying(change_over_patience, errc::timeout, [&]() -> result<void> {
    if (storage::lock_file(engine_client::lock_path(home), 0ms) ||
        engine_client::read_identity(home).value_or(engine_client::daemon_identity{}).pid !=
            stopped)
      return {};
    return fail(errc::timeout, "the daemon (process {}) is still finishing a write", stopped);
  }));
  return true;
}

result<void> become_daemon(const serving& how) {
  const auto home = config::home::of(how.env);
  return keep_trying(change_over_patience, errc::conflict, [&]() -> result<void> {
    if (is_outdated(home) || how.as_service)
      GITMEM_CHECK(stop_daemon(how.env));
    if (!engine_client::connect_to_daemon(home))
      return serve(how);
    if (!how.first_job)
      return fail(errc::refused, "a daemon is running already; 'gitmem daemon stop' ends it");
    if (!engine_client::connection::open(home, *how.first_job, answer_patience))
      return fail(errc::conflict, "the daemon does not take jobs");
    return {};
  });
}

result<void> take_background_job() {
  GITMEM_TRY(auto bytes, storage::read_all(STDIN_FILENO, "the job", limits::daemon_frame));
  GITMEM_TRY(const auto message, engine_client::take_call(bytes));
  const auto* sent = message ? std::get_if<job>(&*message) : nullptr;
  if (sent == nullptr)
    return fail(errc::invalid, "standard input holds no job");
  auto work = *sent;
  if (engine_client::daemon_allowed(work.env) &&
      become_daemon({.env = work.env, .first_job = work}))
    return {};
  work.env.variables["UMX_DAEMON"] = "off";
  return work_without_daemon(work);
}

}  // namespace gitmem::daemon
