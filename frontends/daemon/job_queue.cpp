#include "frontends/daemon/job_queue.hpp"

#include <thread>

#include "config/clients.hpp"
#include "config/providers.hpp"
#include "frontends/daemon/dispatcher.hpp"
#include "frontends/engine_client/address.hpp"
#include "frontends/engine_client/protocol.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/schedule/job_board.hpp"
#include "storage/os/lock.hpp"
#include "storage/repo/home.hpp"

namespace gitmem::daemon {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view job_suffix = ".job";
/// After this, the process that is working has been stopped or hangs.
constexpr auto longest_wait = 1h;

/// These say where a job works. The others may be credentials, and are never written to disk.
bool is_queued_with_a_job(std::string_view variable) {
  return !config::is_provider_variable(variable) &&
         (variable == "HOME" || variable.starts_with("UMX_") || variable.starts_with("XDG_") ||
          contains(config::all_clients(), variable, &config::client::folder_variable));
}

struct queued_job {
  fs::path file;
  timestamp since;
  job work;
};

/// A project has two, so that the end of a turn waits for no backlog.
class job_queue {
 public:
  explicit job_queue(const job& own)
      : own_{own},
        folder_{config::home::of(own.env).state() / "queues" / hex_hash(own.project) /
                (schedule::is_end_of_turn(own) ? "turns" : "")} {}

  result<void> add_own() const {
    GITMEM_CHECK(storage::create_home(config::home::of(own_.env)));
    auto stored = own_;
    std::erase_if(stored.env.variables,
                  [](const auto& variable) { return !is_queued_with_a_job(variable.first); });
    return storage::replace_file(folder_ / (own_.id + std::string{job_suffix}),
                                 build_line() + engine_client::frame(engine_client::call{stored}));
  }

  /// Nothing if another process waits, and so will find every job that is queued by now.
  std::optional<result<storage::descriptor>> wait_for_turn() const {
    const auto waiting = storage::lock_file(folder_ / "waiting.lock", 0ms);
    if (!waiting && waiting.error().code == errc::timeout)
      return std::nullopt;
    return storage::lock_file(folder_ / "working.lock", longest_wait);
  }

  /// Oldest first.
  std::vector<queued_job> jobs() const {
    std::vector<queued_job> found;
    for (const auto& name : storage::list_files(folder_, job_suffix))
      if (const auto stamp = storage::stamp_of(folder_ / name))
        found.push_back({folder_ / name, stamp->modified(), read_job(folder_ / name)});
    std::ranges::stable_sort(found, {}, &queued_job::since);
    return found;
  }

 private:
  static std::string build_line() { return engine_client::current_build() + '\n'; }

  /// What another build has queued cannot be read, and a look at every agent makes up for it.
  job read_job(const fs::path& file) const {
    auto work = own_;
    work.id = file.stem();
    work.request = catch_up_request{};
    auto bytes = storage::read_file(file).value_or("");
    if (!bytes.starts_with(build_line()))
      return work;
    const auto message =
        engine_client::take_call(bytes.erase(0, build_line().size())).value_or(std::nullopt);
    if (!message || !std::holds_alternative<job>(*message))
      return work;
    work = std::get<job>(*message);
    for (const auto& variable : own_.env.variables)
      if (!is_queued_with_a_job(variable.first))
        work.env.variables.insert(variable);
    return work;
  }

  const job& own_;
  fs::path folder_;
};

/// `waited` counts towards the job's delay.
result<void> run(const job& work, std::chrono::nanoseconds waited, dispatcher& engine) {
  if (const auto* catch_up = work.request.as<catch_up_request>())
    std::this_thread::sleep_for(catch_up->delay - std::max(waited, 0ns));
  GITMEM_CHECK(engine.run(work, [](const progress&) {}));
  return {};
}

}  // namespace

result<void> work_without_daemon(const job& work) {
  dispatcher engine;
  const job_queue queue{work};
  // A turn that comes with its job is not redacted yet, so it is written at once and never queued.
  if (work.request.is<collect_request>() || !queue.add_own())
    return run(work, 0ns, engine);
  const auto turn = queue.wait_for_turn();
  if (!turn)
    return {};
  result<void> outcome;
  const auto jobs = queue.jobs();
  for (auto next = jobs.begin(); next != jobs.end(); ++next) {
    const bool comes_again = std::any_of(next + 1, jobs.end(), [&](const queued_job& later) {
      return schedule::is_same_work(next->work, later.work);
    });
    // It goes first, so that a job which ends its process holds up no other.
    if (std::error_code gone; !fs::remove(next->file, gone) || comes_again)
      continue;
    if (auto done = run(next->work, std::chrono::system_clock::now() - next->since, engine); !done)
      outcome = std::move(done);
  }
  return outcome;
}

}  // namespace gitmem::daemon
