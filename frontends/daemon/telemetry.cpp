#include "frontends/daemon/telemetry.hpp"

#include "frontends/daemon/address.hpp"
#include "storage/process.hpp"

namespace gitmem::daemon {

void count_run(const storage::timed_run& run, const workspace& where) {
  if (storage::record_run(run, where))
    std::ignore = storage::start_detached(
        {.arguments = {engine_program(), "telemetry", "send", "--cwd", where.cwd},
         .cwd = "/",
         .env = where.env});
}

}  // namespace gitmem::daemon
