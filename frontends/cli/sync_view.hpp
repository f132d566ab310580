#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/sync.hpp"

/// Runs a sync for a person, and prints what came of it.
namespace gitmem::cli {

/// Runs a sync and prints what came of it. On a terminal it first asks whether sessions are shared,
/// and offers to rewrite a history that may not be pushed.
result<void> sync_and_show(context& here, sync_request request);

/// Gives the user repo or this project a remote, and syncs with it.
result<void> connect_and_sync(context& here, repo_kind repo, const std::string& url);

}  // namespace gitmem::cli
