#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/store.hpp"

/// Removes a session, and all that came of it, from the files and their history.
namespace gitmem::purge {

result<decision<purge_report>> decide(const purge_request& request, const workspace& where);

/// What a merge does not reach of sessions that another machine has purged: their traces in this
/// machine's own files and indexes. It is decided before that merge.
result<changeset> follow_purges(const strings& sessions, const workspace& where);

}  // namespace gitmem::purge
