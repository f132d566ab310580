#pragma once

#include "config/json.hpp"
#include "config/workspace.hpp"

/// The runs that telemetry has yet to report. Nothing is recorded unless the user has turned it on
/// and named an endpoint.
namespace gitmem::storage::inline state {

enum class run_kind { command, hook };
constexpr auto names_of(run_kind) {
  return names("command", "hook");
}

struct timed_run {
  run_kind kind = run_kind::command;
  std::string name;  ///< From gitmem's own tables, and never anything that a user typed.
  bool failed = false;
  std::chrono::microseconds took{};
};

/// Empty while telemetry is off.
std::string telemetry_endpoint(const workspace& where);

/// Returns whether a report is due, which it then is for no other caller for a while.
bool record_run(const timed_run& run, const workspace& where);

struct pending_runs {
  std::vector<timed_run> runs;
  std::size_t bytes = 0;
};
pending_runs read_pending_runs(const config::home& home);
/// Forgets these, and keeps those that were recorded since.
result<void> forget_runs(const pending_runs& reported, const config::home& home);

/// All that is sent of these runs: counts and times by name.
json telemetry_report(const std::vector<timed_run>& runs);

/// Reports the pending runs, forgets them, and returns how many they were.
result<std::size_t> send_telemetry(const std::string& endpoint, const workspace& where);

}  // namespace gitmem::storage::inline state
