#pragma once

#include <vector>

#include "frontends/invocation/output.hpp"
#include "messages/requests/review.hpp"

/// Puts dreams, changes and lists into words.
namespace gitmem::inline common {

struct listed {
  std::string id;
  std::string label;
  std::string text;
};

/// A table on a terminal, or `if_empty`; in a pipe, lines of `<id> [<label>] <text>`.
void show_list(const output& out, const std::string& label_heading,
               const std::vector<listed>& items, std::string_view if_empty);

std::ptrdiff_t count_changes(const dream_report& report, change_kind kind);
std::string summary_of(const dream_report& report);
std::string summary_of(const undo_report& report);

/// One change a line, for a terminal.
void show_changes(const output& out, const std::vector<fact_change>& changes);

void show_dream(const output& out, const dream_report& report, bool dry_run = false);

void show_undo(const output& out, const undo_report& report, bool dry_run);

}  // namespace gitmem::inline common
