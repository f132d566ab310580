#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

namespace gitmem::edit::purge {

/// What a merge does not reach of sessions that another machine has purged: their traces in this
/// machine's own files and indexes. It is decided before that merge.
result<changeset> follow_purges(const strings& sessions, const workspace& where);

}  // namespace gitmem::edit::purge
