#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/notes.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::edit::importers {

result<decision<import_store_report>> decide(const import_store_request& request,
                                             const workspace& where);

}  // namespace gitmem::edit::importers
