#include "storage/telemetry.hpp"

#include <map>

#include "config/model_settings.hpp"
#include "config/version.hpp"
#include "frontends/cli/command.hpp"
#include "storage/http.hpp"
#include "storage/lock.hpp"

namespace gitmem::cli {
namespace {

constexpr int telemetry_schema = 1;

json telemetry_report(const std::vector<storage::timed_run>& runs) {
  struct totals {
    std::size_t count = 0;
    std::size_t failed = 0;
    std::chrono::microseconds sum{};
    std::chrono::microseconds longest{};
  };
  std::map<std::pair<storage::run_kind, std::string>, totals> by_name;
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

constexpr auto telemetry_is_off =
    "telemetry is off; it needs telemetry.enabled and telemetry.endpoint, and neither "
    "UMX_TELEMETRY_DISABLE nor DO_NOT_TRACK";

class telemetry_show_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto endpoint = storage::telemetry_endpoint(where);
    const auto report = telemetry_report(storage::read_pending_runs(where.home).runs);
    if (here.prints_json()) {
      here.out.print(json::object({{"enabled", !endpoint.empty()},
                                   {"endpoint", json::text_or_null(endpoint)},
                                   {"next_report", report}}));
    } else if (endpoint.empty()) {
      here.out.line(format("Nothing is sent: {}.", telemetry_is_off));
    } else {
      here.out.line(format("The next report to {}:", endpoint));
      here.out.print(report);
    }
    return {};
  }
};

class telemetry_send_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto endpoint = storage::telemetry_endpoint(where);
    if (endpoint.empty())
      return fail(errc::refused, "{}", telemetry_is_off);
    GITMEM_TRY([[maybe_unused]] const auto lock,
               storage::lock_file(where.home.state() / "telemetry/send.lock"));
    const auto pending = storage::read_pending_runs(where.home);
    if (!pending.runs.empty()) {
      const auto response = storage::post_json(
          {.url = endpoint,
           .body = telemetry_report(pending.runs).dump(),
           .timeout = std::chrono::seconds{
               where.settings.of<config::telemetry_settings>().timeout_seconds}});
      if (!response || !response->is_success())
        return fail(errc::io, "{} did not take the report ({}); the counts are kept", endpoint,
                    response ? format("HTTP {}", response->status) : response.error().message);
    }
    GITMEM_CHECK(storage::forget_runs(pending, where.home));
    if (here.prints_json())
      here.out.print(json::object({{"sent", pending.runs.size()}}));
    else
      here.out.line(format("Reported {}.", counted(pending.runs.size(), "run")));
    return {};
  }
};

}  // namespace

void add_telemetry_commands(command_table& table) {
  using enum command_group;
  table.add<telemetry_show_command>(
      {"telemetry", store, "Show what telemetry would send, and to whom", "gitmem telemetry"});
  table.add<telemetry_send_command>(
      {"telemetry send", store, "Send the pending counts now", "gitmem telemetry send"});
}

}  // namespace gitmem::cli
