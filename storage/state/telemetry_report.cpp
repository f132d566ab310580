#include "storage/state/telemetry_report.hpp"

#include <map>

#include "config/model_settings.hpp"
#include "config/version.hpp"
#include "storage/os/http.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr int telemetry_schema = 1;

}  // namespace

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
