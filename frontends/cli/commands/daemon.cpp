#include <cstdio>

#include "frontends/cli/daemon_view.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/daemon/control.hpp"
#include "frontends/engine_client/address.hpp"
#include "frontends/engine_client/connection.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/setup/service.hpp"

namespace gitmem::cli {
namespace {

using namespace std::chrono_literals;

void show_daemon(const context& here, const engine_client::daemon_status& status) {
  if (here.wants_json)
    return here.out.print(encoded(status));
  here.out.line(format("The daemon runs as process {} since {}, and watches {}.", status.pid,
                       iso_time(std::chrono::floor<std::chrono::seconds>(status.started)),
                       counted(status.watched_folders, "folder")));
  std::vector<row> rows;
  for (const auto& each : status.engine.projects)
    rows.push_back({{each.project, style::cyan},
                    format("{}", each.waiting),
                    each.running > 0 ? each.step : "idle",
                    format("{}", each.finished),
                    format("{:.1f}", jobs_a_second(each)),
                    {one_line(each.last_error), style::red}});
  if (!rows.empty())
    here.out.table({"PROJECT", "QUEUE", "STEP", "DONE", "JOBS/S", "LAST ERROR"}, rows);
}

void show_absence(const context& here, std::string_view words) {
  here.out.line(here.wants_json ? encoded(no_daemon_view{}).dump() : std::string{words});
}

void print_at_once(const output& out, std::string_view line) {
  out.line(line);
  std::fflush(stdout);
}

class start_command : public command {
 public:
  result<void> run(context& here) override {
    return daemon::start_daemon(here.env).map(
        [&](const auto& status) { show_daemon(here, status); });
  }
};

class stop_command : public command {
 public:
  result<void> run(context& here) override {
    return daemon::stop_daemon(here.env).map([&](bool was_running) {
      show_absence(here, was_running ? "The daemon has stopped." : "No daemon was running.");
    });
  }
};

class daemon_status_command : public command {
 public:
  result<void> run(context& here) override {
    const auto status = daemon::ask_status(here.env);
    if (status)
      show_daemon(here, *status);
    else if (status.error().code == errc::not_found)
      show_absence(here, "No daemon is running. A hook starts one when there is work.");
    else
      return fail(status.error());
    return {};
  }
};

class run_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--service", as_service_, "Never leave when idle, and take in new projects too");
  }

  result<void> run(context& here) override {
    const auto build = engine_client::current_build();
    GITMEM_CHECK(daemon::become_daemon({here.env, as_service_, {}, [&](std::string_view line) {
                                          print_at_once(here.out, line);
                                        }}));
    // A service is started again only if it has failed.
    if (as_service_ && build != engine_client::current_build())
      return fail(errc::conflict, "gitmem was upgraded or removed while its service ran");
    return {};
  }

 private:
  bool as_service_ = false;
};

class logs_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("--lines", count_, "How many of the last lines; 50 by default");
    flags.flag("--follow", follow_, "Go on printing new ones");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto log, storage::read_file_or_empty(engine_client::log_path(here.home())));
    const auto lines = lines_of(log);
    const strings last(lines.end() - static_cast<std::ptrdiff_t>(std::min(count_, lines.size())),
                       lines.end());
    if (here.wants_json && !follow_)
      here.out.print(last);
    else
      for (const auto& line : last)
        print_at_once(here.out, line);
    return follow_ ? follow_daemon(here) : result<void>{};
  }

 private:
  std::size_t count_ = 50;
  bool follow_ = false;
};

class install_command : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto unit, setup::install_service(here.env));
    if (here.wants_json)
      here.out.print(encoded(service_view{unit}));
    else
      here.out.line(format("Wrote {}\nStart it with: {}", unit.string(),
                           setup::own_service_manager().enable_command));
    return {};
  }
};

}  // namespace

result<void> follow_daemon(const context& here) {
  GITMEM_TRY(const auto status, daemon::start_daemon(here.env));
  GITMEM_TRY(auto line,
             engine_client::connection::open(here.home(), engine_client::follow_call{}, 1s));
  here.out.note(format(
      "Following the daemon (process {}). Ctrl-C ends this, and leaves it running.", status.pid));
  for (const engine_client::interruption guard; !engine_client::interruption::happened();) {
    const auto received = line.receive(1h);
    if (!received)
      break;
    if (const auto* logged =
            *received ? std::get_if<engine_client::log_line>(&**received) : nullptr)
      print_at_once(here.out, here.wants_json ? encoded(*logged).dump() : logged->text);
  }
  return {};
}

void add_daemon_commands(command_table& table) {
  using enum command_group;
  table.add_parent({"daemon", store,
                    "Control the process that captures and dreams in the background",
                    "gitmem daemon status"});
  table.add<start_command>(
      {"daemon start", store, "Start it, unless it runs", "gitmem daemon start"});
  table.add<stop_command>(
      {"daemon stop", store, "Let it finish the write in hand, and end it", "gitmem daemon stop"});
  table.add<daemon_status_command>({"daemon status", store,
                                    "Show each project's queue, step and last error",
                                    "gitmem daemon status --json"});
  table.add<run_command>(
      {"daemon run", store, "Be the daemon, in the foreground", "gitmem daemon run --service"});
  table.add<logs_command>(
      {"daemon logs", store, "Print the end of its log", "gitmem daemon logs --lines 20 --follow"});
  table.add<install_command>({"daemon install", store,
                              "Write a systemd unit or a launchd agent that keeps it running",
                              "gitmem daemon install"});
}

}  // namespace gitmem::cli
