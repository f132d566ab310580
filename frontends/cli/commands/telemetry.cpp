

#include "storage/state/telemetry.hpp"

#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"

namespace gitmem::cli {
namespace {

constexpr auto telemetry_is_off =
    "telemetry is off; it needs telemetry.enabled and telemetry.endpoint, and neither "
    "UMX_TELEMETRY_DISABLE nor DO_NOT_TRACK";

class telemetry_show_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto endpoint = storage::telemetry_endpoint(where);
    const auto report = storage::telemetry_report(storage::read_pending_runs(where.home).runs);
    if (here.prints_json()) {
      here.out.print(encoded(telemetry_view{endpoint, report}));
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
    GITMEM_TRY(const auto sent, storage::send_telemetry(endpoint, where));
    if (here.prints_json())
      here.out.print(encoded(telemetry_sent_view{sent}));
    else
      here.out.line(format("Reported {}.", counted(sent, "run")));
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
