#pragma once

#include <vector>

#include "frontends/invocation/output.hpp"
#include "messages/requests/review.hpp"

namespace gitmem::inline common {

struct listed {
  std::string id;
  std::string label;
  std::string text;
};

/// A table on a terminal, or `if_empty`; in a pipe, lines of `<id> [<label>] <text>`.
void show_list(const output& out, const std::string& label_heading,
               const std::vector<listed>& items, std::string_view if_empty);

json changes_json(const std::vector<fact_change>& changes);
/// One change a line, for a terminal.
void show_changes(const output& out, const std::vector<fact_change>& changes);

/// UMX's report of a dream, and beside it what changed.
json dream_json(const dream_report& report, bool dry_run = false);
void show_dream(const output& out, const dream_report& report, bool dry_run = false);

json undo_json(const undo_report& report, bool dry_run);
void show_undo(const output& out, const undo_report& report, bool dry_run);

}  // namespace gitmem::inline common
