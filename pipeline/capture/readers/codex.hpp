#pragma once

#include "pipeline/capture/reader.hpp"

/// What the two passes over a Codex rollout share.
namespace gitmem::capture::codex {

/// Whether a response item is a call of code mode.
bool is_script(node item);

/// The rollouts, live and archived, of the Codex home that holds this one.
paths rollouts_around(const fs::path& file);

/// When the person edits an earlier prompt, the thread goes on in a new rollout. These are the
/// starts of its earlier ones that come before `file`, oldest first. Fails if one is gone.
result<std::vector<log_part>> earlier_parts(const fs::path& file);

/// The `session_meta` of a rollout. It is valid until `parser` is used again.
result<node> header_of(const fs::path& file, document& parser);

/// Joins a thread's rollouts. Leaves out what was rolled back or copied from a parent, and the
/// scripts of a legacy history that logs their commands.
result<log_survey> survey(const transcript& source, const cursor& last);

}  // namespace gitmem::capture::codex
