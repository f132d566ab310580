#pragma once

#include "pipeline/recall/remark.hpp"

namespace gitmem::recall {

inline constexpr auto audit_log = "local/injection-audit.jsonl";

/// Counts the look-up, and appends each remark, with why it was said, to the audit of its repo. A
/// full audit moves to `.1`, in place of the one before. An audit that cannot be written is no
/// reason to keep memory from an agent.
void audit(std::span<const remark> said, const cue& asked, const workspace& where);

}  // namespace gitmem::recall
