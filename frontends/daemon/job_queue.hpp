#pragma once

#include "messages/requests/job.hpp"

/// Background jobs without a daemon.
namespace gitmem::daemon {

/// Gets a background job done where there is no daemon, with at most one process working for its
/// project and one waiting.
///
/// The job goes into the project's queue on disk. If a process waits already, that one will do it.
/// Otherwise this one waits for its turn, and then does all that has been queued by then.
result<void> work_without_daemon(const job& work);

}  // namespace gitmem::daemon
