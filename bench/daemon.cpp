// Linux only: reads /proc.

#include <algorithm>
#include <thread>

#include "bench/transcripts.hpp"
#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

constexpr int project_count = 100;

/// A daemon that looks after many projects.
class busy_daemon {
 public:
  busy_daemon() { box.env.variables.erase("UMX_DAEMON"); }
  busy_daemon(const busy_daemon&) = delete;
  busy_daemon& operator=(const busy_daemon&) = delete;
  ~busy_daemon() { static_cast<void>(box.gitmem({"daemon", "stop"})); }

  machine box;

  result<void> start() {
    GITMEM_CHECK(storage::make_folders(box.project));
    for (int n = 0; n < project_count; ++n) {
      GITMEM_TRY(projects_.emplace_back(),
                 add_work(box, n == 0 ? box.project.filename().string() : format("p{}", n), 1));
    }
    // As on any later start of the day: the upkeep would be counted among the jobs.
    GITMEM_CHECK(storage::replace_file(box.root / "home/.umx/state/last-upkeep", iso_time(now())));
    GITMEM_CHECK(box.gitmem({"daemon", "start"}));
    process_ = format("/proc/{}", status()["pid"].integer().value_or(0));
    return {};
  }

  json status() const {
    return json::parse_or_null(
        box.gitmem({"daemon", "status", "--json"}).value_or(timed_run{}).out);
  }

  /// A new session in every project at once. Returns when all are dreamed.
  result<void> flood(std::size_t bytes) const {
    const auto goal = jobs("finished") + project_count;
    for (const auto& project : projects_)
      GITMEM_CHECK(write_transcript(box, project, "svc" + lower(short_id(new_id())), bytes));
    while (jobs("finished") < goal || jobs("running") + jobs("waiting") > 0) {
      if (jobs("failed") > 0 || status()["pid"].is_null())
        return fail(errc::invalid, "a job failed: {}", shorten(status().dump(), 400));
      std::this_thread::sleep_for(500ms);
    }
    return {};
  }

  /// `VmRSS` now, or `VmHWM` at its peak.
  double megabytes(std::string_view field) const {
    const auto table = storage::read_file(process_ / "status").value_or("");
    return std::stod(table.substr(table.find(field) + field.size() + 1)) / 1024;
  }
  seconds cpu() const {
    double nanoseconds = 0;
    for (const auto& thread : storage::list_folders(process_ / "task"))
      nanoseconds +=
          std::stod(storage::read_file(process_ / "task" / thread / "schedstat").value_or("0"));
    return seconds{nanoseconds / 1e9};
  }
  std::ptrdiff_t open_files() const {
    return std::distance(fs::directory_iterator{process_ / "fd"}, {});
  }

 private:
  std::int64_t jobs(std::string_view state) const {
    std::int64_t count = 0;
    for (const auto& project : status()["projects"].items())
      count += project[state].integer().value_or(0);
    return count;
  }

  std::vector<fs::path> projects_;
  fs::path process_;
};

}  // namespace

result<std::vector<row>> daemon() {
  constexpr auto rest = 5s;
  busy_daemon running;
  GITMEM_CHECK(running.start());
  GITMEM_CHECK(running.flood(1'000'000));
  std::this_thread::sleep_for(rest);
  const auto cpu_before = running.cpu();
  std::this_thread::sleep_for(rest);
  const auto idle_cpu = running.cpu() - cpu_before;
  const auto idle = running.megabytes("VmRSS");
  const auto peak = running.megabytes("VmHWM");
  say(
      format("100 projects: {:.0f} MB when flooded with 1 MB each (bar 300), {:.0f} MB idle "
             "afterwards (bar 40)",
             peak, idle));
  for (const auto& actor : running.status()["actors"].items())
    say(format("{:12} {:5} orders {:7.2f} s  deepest queue {}", actor["actor"].text(),
               actor["orders"].dump(), actor["busy_seconds"].number().value_or(0),
               actor["deepest_queue"].dump()));
  std::vector<seconds> waits(5);
  for (auto& wait : waits) {
    GITMEM_TRY(wait, time_to_recall(running.box));
  }
  if (peak > 300 || idle > 40)
    return fail(errc::invalid, "the daemon needs too much memory");
  return std::vector<row>{
      {"CPU time while idle", idle_cpu, "the time that passed", rest, 0.005},
      {"a turn ends, until its fact is said", median(waits), "two seconds", 2s, 1}};
}

result<std::vector<row>> soak() {
  busy_daemon running;
  GITMEM_CHECK(running.start());
  std::vector<std::pair<double, std::ptrdiff_t>> samples;
  for (const auto end = clock::now() + 10min; clock::now() < end;) {
    GITMEM_CHECK(running.flood(20'000));
    std::this_thread::sleep_for(10s);
    const auto& [megabytes, files] =
        samples.emplace_back(running.megabytes("VmRSS"), running.open_files());
    say(format("{} sessions: {:.1f} MB, {} open files", samples.size() * project_count, megabytes,
               files));
  }
  const auto warm = samples[samples.size() / 3];
  if (samples.back().first > 1.15 * warm.first || samples.back().second > warm.second + 2)
    return fail(errc::invalid, "memory or open files grew after the first third");
  return std::vector<row>{};
}

}  // namespace gitmem::bench
