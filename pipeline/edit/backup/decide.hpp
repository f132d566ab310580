#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/store.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::edit::backup {

result<decision<intake_report>> decide(const intake_request& request, const workspace& where);

}  // namespace gitmem::edit::backup
