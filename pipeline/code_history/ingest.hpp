#pragma once

#include <stop_token>

#include "config/workspace.hpp"
#include "messages/requests/code_history.hpp"
#include "messages/requests/job.hpp"

/// Reads a project's new commits into the history's index.
namespace gitmem::code_history {

/// Brings the history's index up to the repositories. It writes nothing else, and what it has
/// finished is kept if it is stopped.
result<ingest_report> ingest(const ingest_request& request, const workspace& where,
                             const progress_sink& report, const std::stop_token& stop);

/// Whether a command that reads the history should have it caught up first: nothing has been
/// ingested yet, or the log has been and the repository or the settings have moved on.
bool needs_catching_up(const workspace& where);

}  // namespace gitmem::code_history
