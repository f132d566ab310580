#pragma once

#include "config/workspace.hpp"
#include "messages/requests/notes.hpp"
#include "pipeline/notes/fields.hpp"

/// A piece of work as flags, as JSON and as a note.
namespace gitmem::notes {

struct learning_section {
  strings learning::* items;
  std::string_view key;
  std::string_view heading;
  std::string_view flag;
  std::string_view help;
};

// clang-format off
inline constexpr auto learning_sections = std::to_array<learning_section>({
  {&learning::actions, "actions", "Completed Actions", "--action", "Something that was done"},
  {&learning::changed_files, "changed_files", "Changed Files", "--file,--changed-file", "A file that changed"},
  {&learning::errors, "errors", "Errors", "--error", "An error that came up"},
  {&learning::decisions, "decisions", "Decisions", "--decision", "What was decided, and why"},
  {&learning::commands, "commands", "Commands Used", "--command,--command-used", "A command that was used"},
  {&learning::test_results, "test_results", "Test Results", "--test-results", "What the tests said"},
  {&learning::findings, "findings", "Findings", "--finding", "Something that was found out"},
  {&learning::recommendations, "recommendations", "Recommendations", "--recommendation", "Advice for next time"},
});
// clang-format on

/// Calls `visit(field's name, text)` for every text of the work.
void visit_texts(learning& work, const std::function<void(std::string_view, std::string&)>& visit);

/// Takes the fields that it knows. The caller decides about the rest.
learning take_learning(fields& from);
json::members learning_members(const learning& work);
/// The lists of both, and the single values of `over` where it has them.
learning overlaid(learning work, const learning& over);

note note_of(const learning& work, const workspace& where);
/// The goal, the sections and the outcome of a note of kind `learning`.
learning learning_in(const note& written);

/// `## heading` and a bullet an item, or nothing without items.
std::string markdown_section(std::string_view heading, const strings& items);

/// The work in progress, from git and from the session that was captured last. Writes nothing.
result<learning> work_in_checkout(const workspace& where);

}  // namespace gitmem::notes
