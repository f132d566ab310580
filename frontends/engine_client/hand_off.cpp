#include "frontends/engine_client/hand_off.hpp"

#include "frontends/engine_client/connection.hpp"
#include "messages/base/id.hpp"
#include "storage/os/process.hpp"

namespace gitmem::engine_client {

result<void> hand_off(any_request request, const workspace& where) {
  const call message =
      job{new_id(), origin::agent,        where.cwd,         where.env, std::move(request),
          true,     project_label(where), where.project.slug};
  if (daemon_allowed(where.env) && connection::open(where.home, message, {}))
    return {};
  // The engine becomes the daemon, or finds the one that has just started, or works alone.
  return storage::start_detached({.arguments = {engine_program(), std::string{background_job_flag}},
                                  .cwd = "/",
                                  .input = frame(message)});
}

}  // namespace gitmem::engine_client
