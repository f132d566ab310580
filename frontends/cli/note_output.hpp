#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/notes.hpp"

/// Prints what became of a note, an artifact, a diary entry or a blob.
namespace gitmem::cli {

/// The remarks, and then `plain`, or with `--json` the key and the file.
void print_kept(const context& here, const kept_report& kept, std::string_view plain);

/// Counts the curator's decision, and fails if a note that was saved cannot be found again.
result<void> follow_up(const note_report& report, const fs::path& folder, const context& here);

/// `follow_up`, unless it is a dry run, and then the decision with its reason.
result<void> report_note(const note_report& report, bool dry_run, context& here);

}  // namespace gitmem::cli
