#include "frontends/engine_client/telemetry.hpp"

#include "frontends/engine_client/address.hpp"
#include "storage/os/process.hpp"

namespace gitmem::engine_client {

void count_run(const storage::timed_run& run, const workspace& where) {
  if (storage::record_run(run, where))
    std::ignore = storage::start_detached(
        {.arguments = {engine_program(), "telemetry", "send", "--cwd", where.cwd},
         .cwd = "/",
         .env = where.env});
}

}  // namespace gitmem::engine_client
