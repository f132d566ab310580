#include "storage/state/telemetry.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "config/model_settings.hpp"
#include "config/version.hpp"
#include "storage/os/http.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr auto runs_file = "telemetry/runs.tsv";
constexpr auto runs_lock = "telemetry/runs.lock";
/// Stays after a report that failed, so that a collector which is down is tried once an hour.
constexpr auto report_marker = "telemetry/reporting-since";
constexpr std::chrono::hours between_tries{1};
constexpr std::uint64_t largest_runs_file = 1 << 20;

bool is_set_to_yes(std::string_view value) {
  return !value.empty() && !contains(strings{"0", "false", "no", "off"}, lower(value));
}

constexpr int telemetry_schema = 1;

}  // namespace

std::string telemetry_endpoint(const workspace& where) {
  const auto& settings = where.settings.of<config::telemetry_settings>();
  if (!settings.enabled || is_set_to_yes(where.env["UMX_TELEMETRY_DISABLE"]) ||
      is_set_to_yes(where.env["DO_NOT_TRACK"]))
    return "";
  const auto named = where.env["UMX_TELEMETRY_ENDPOINT"];
  return named.empty() ? settings.endpoint : std::string{named};
}

bool record_run(const timed_run& run, const workspace& where) {
  if (telemetry_endpoint(where).empty())
    return false;
  const auto state = where.home.state();
  // A hook cannot wait, so it would rather go uncounted.
  const auto lock =
      lock_file(state / runs_lock, std::chrono::milliseconds{run.kind == run_kind::hook ? 1 : 200});
  if (!lock)
    return false;
  if (stamp_of(state / runs_file).value_or(file_stamp{}).size < largest_runs_file)
    std::ignore = append_to_file(state / runs_file, format("{}\t{}\t{:d}\t{}\n", name(run.kind),
                                                           run.name, run.failed, run.took.count()));
  if (const auto since = parse_time(config::read_small_file(state / report_marker));
      since && std::chrono::abs(where.now - *since) < between_tries)
    return false;
  return std::ranges::count(config::read_small_file(state / runs_file), '\n') >=
             where.settings.of<config::telemetry_settings>().batch_size &&
         replace_file(state / report_marker, iso_time(where.now));
}

pending_runs read_pending_runs(const config::home& home) {
  auto content = config::read_small_file(home.state() / runs_file);
  content.resize(content.rfind('\n') + 1);
  pending_runs pending{.bytes = content.size()};
  for (const auto line : lines_of(content)) {
    const auto fields = split(line, "\t");
    const auto kind = fields.size() == 4 ? from_name<run_kind>(fields[0]) : std::nullopt;
    std::int64_t microseconds = 0;
    if (kind && std::from_chars(fields[3].begin(), fields[3].end(), microseconds).ec == std::errc{})
      pending.runs.push_back({*kind, std::string{fields[1]}, fields[2] == "1",
                              std::chrono::microseconds{microseconds}});
  }
  return pending;
}

result<void> forget_runs(const pending_runs& reported, const config::home& home) {
  GITMEM_TRY([[maybe_unused]] const auto lock, lock_file(home.state() / runs_lock));
  GITMEM_CHECK(
      replace_file(home.state() / runs_file,
                   config::read_small_file(home.state() / runs_file).erase(0, reported.bytes)));
  std::error_code missing;
  fs::remove(home.state() / report_marker, missing);
  return {};
}

json telemetry_report(const std::vector<timed_run>& runs) {
  struct totals {
    std::size_t count = 0;
    std::size_t failed = 0;
    std::chrono::microseconds sum{};
    std::chrono::microseconds longest{};
  };
  std::map<std::pair<run_kind, std::string>, totals> by_name;
  for (const auto& run : runs) {
    auto& total = by_name[{run.kind, run.name}];
    total = {total.count + 1, total.failed + (run.failed ? 1 : 0), total.sum + run.took,
             std::max(total.longest, run.took)};
  }
  const auto as_json = [](const auto& entry) {
    using milliseconds = std::chrono::duration<double, std::milli>;
    const auto& [what, total] = entry;
    return json::object({{"kind", name(what.first)},
                         {"name", what.second},
                         {"count", total.count},
                         {"failed", total.failed},
                         {"total_ms", milliseconds{total.sum}.count()},
                         {"max_ms", milliseconds{total.longest}.count()}});
  };
  return json::object({{"schema", telemetry_schema},
                       {"version", config::version()},
                       {"events", json::array(by_name, as_json)}});
}

result<std::size_t> send_telemetry(const std::string& endpoint, const workspace& where) {
  GITMEM_TRY([[maybe_unused]] const auto lock,
             lock_file(where.home.state() / "telemetry/send.lock"));
  const auto pending = read_pending_runs(where.home);
  if (!pending.runs.empty()) {
    const std::chrono::seconds timeout{
        where.settings.of<config::telemetry_settings>().timeout_seconds};
    const auto response = post_json(
        {.url = endpoint, .body = telemetry_report(pending.runs).dump(), .timeout = timeout});
    if (!response || !response->is_success())
      return fail(errc::io, "{} did not take the report ({}); the counts are kept", endpoint,
                  response ? format("HTTP {}", response->status) : response.error().message);
  }
  GITMEM_CHECK(forget_runs(pending, where.home));
  return pending.runs.size();
}

}  // namespace gitmem::storage::inline state
