#pragma once

#include "pipeline/capture/capture.hpp"

/// The sessions that the Entire CLI keeps in a project's repository, a copy with each commit.
namespace gitmem::capture::entire {

/// The latest copy of each session, oldest first. Only `checkpoint` and the id are known of it.
result<std::vector<transcript>> find_sessions(const workspace& where);

/// Takes one of those out of git, and has its agent's reader read it.
result<decision<std::vector<captured_session>>> read_session(const transcript& listed,
                                                             const workspace& where, bool dry_run);

}  // namespace gitmem::capture::entire
