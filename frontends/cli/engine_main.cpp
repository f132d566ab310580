// `gitmem-engine`: every command, with the actors behind them.

#include <csignal>

#include "frontends/cli/manual.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/daemon/control.hpp"
#include "frontends/daemon/dispatcher.hpp"
#include "frontends/engine_client/hand_off.hpp"

int main(int argc, char** argv) {
  using namespace gitmem;
  std::signal(SIGXFSZ, SIG_IGN);  // A full disk is an error to report, not a way to die.
  const strings arguments{argv + 1, argv + argc};
  if (arguments.size() == 1 && arguments.front() == engine_client::background_job_flag)
    return daemon::take_background_job() ? 0 : 1;
  daemon::dispatcher jobs;
  return run_command_line(
      cli::all_commands(), arguments,
      [&](const job& work, const progress_sink& report) { return jobs.run(work, report); });
}
