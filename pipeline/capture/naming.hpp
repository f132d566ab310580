#pragma once

#include "pipeline/capture/capture.hpp"

/// The id and the header under which a transcript is stored.
namespace gitmem::capture {

/// `YYYY-MM-DD-<tool>-<the agent's id>`, or the id under which the session is stored already.
std::string session_id_of(const transcript& source, const repo_ref& repo);

/// Like `storage::find_session`, but without a walk over all sessions when there is none.
std::optional<session_file> stored_session(const repo_ref& repo, const std::string& id);

session_meta meta_of(const transcript& source, const std::string& id, const workspace& where);

}  // namespace gitmem::capture
