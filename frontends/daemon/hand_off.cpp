#include "frontends/daemon/hand_off.hpp"

#include "frontends/daemon/connection.hpp"
#include "messages/id.hpp"
#include "storage/process.hpp"

namespace gitmem::daemon {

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

}  // namespace gitmem::daemon
