// `gitmem`: answers hooks, `search` and `inject` itself, and leaves the rest to `gitmem-engine`.

#include <csignal>

#include <unistd.h>

#include "frontends/cli/thin/search.hpp"
#include "frontends/engine_client/address.hpp"
#include "frontends/hooks/run_hook.hpp"
#include "storage/index/brief_reading.hpp"
#include "storage/os/system.hpp"

namespace gitmem::cli {

void add_inject_commands(command_table& table);

namespace {

/// Only returns if the engine cannot be started.
error become_engine(char** argv) {
  const auto engine = engine_client::engine_program();
  ::execv(engine.c_str(), argv);
  return {errc::io,
          storage::system_failure("start", engine).value().message + "; install gitmem again"};
}

int run_thin(const strings& arguments, char** argv) {
  storage::read_only_briefly();
  if (const auto status = hooks::run_hook(arguments))
    std::_Exit(*status);  // Its reply is flushed, and nothing else needs tidying.
  if (arguments.empty() || !contains(strings{"search", "inject"}, arguments.front())) {
    output{}.note("Error: " + become_engine(argv).message);
    return 1;
  }
  command_table table;
  const auto in_engine = [argv](const auto&...) { return fail(become_engine(argv)); };
  add_search_command(table, {in_engine, in_engine});
  add_inject_commands(table);
  return run_command_line(table, arguments, in_engine);
}

}  // namespace
}  // namespace gitmem::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A full disk is an error to report, not a way to die.
  gitmem::storage::system::reserve_heap();
  return gitmem::cli::run_thin({argv + 1, argv + argc}, argv);
}
