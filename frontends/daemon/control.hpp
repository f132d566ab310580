#pragma once

#include "frontends/daemon/server.hpp"
#include "frontends/engine_client/protocol.hpp"

/// Starts, stops and asks the daemon.
namespace gitmem::daemon {

/// Fails with `not_found` if no daemon runs.
result<engine_client::daemon_status> ask_status(const environment& env);

/// Returns once a daemon of this build answers.
result<engine_client::daemon_status> start_daemon(const environment& env);
/// Returns once it has gone, and says whether there was one.
result<bool> stop_daemon(const environment& env);

/// Serves in this process, in the place of an older build's daemon. If one of this build is there
/// or comes first, that one gets the first job; a service takes over from it instead.
result<void> become_daemon(const serving& how);

/// Sees to the job that a hook has left on this process's standard input.
result<void> take_background_job();

}  // namespace gitmem::daemon
