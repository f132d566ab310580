#pragma once

#include "pipeline/capture/capture.hpp"

/// Which project a session is filed in: the one in which it was started.
namespace gitmem::capture {

/// Sets `filed_in`. Those that nothing places go to the asking project if it was given them.
void file_sessions(std::vector<transcript>& found, const capture_request& request,
                   const workspace& where);

/// Keeps the sessions that have turns in the asking project.
void keep_own(std::vector<transcript>& found, const capture_request& request,
              const workspace& where);

/// Takes out the sessions that are filed nowhere, and says which they were; empty without any.
std::string take_unfiled(std::vector<transcript>& found);

}  // namespace gitmem::capture
