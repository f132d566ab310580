#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/notes.hpp"

namespace gitmem::cli {

/// Without its body.
json::members note_members(const note& item);

/// Counts the curator's decision, and fails if a note that was saved cannot be found again.
result<void> follow_up(const note_report& report, const fs::path& folder, const context& here);

/// `follow_up`, unless it is a dry run, and then the decision with its reason.
result<void> report_note(const note_report& report, bool dry_run, context& here);

}  // namespace gitmem::cli
