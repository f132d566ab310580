#pragma once

#include "config/workspace.hpp"
#include "messages/model/agent.hpp"

namespace gitmem::capture {

/// Where agents write new transcripts. Aider has no such place: it writes into the project.
std::vector<std::pair<agent, fs::path>> transcript_folders(const workspace& where);

/// False for what agents keep beside their transcripts, which can be many folders.
bool may_hold_transcripts(const fs::path& folder);

}  // namespace gitmem::capture
