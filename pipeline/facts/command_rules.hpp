#pragma once

#include "messages/model/fact.hpp"
#include "pipeline/shell/command.hpp"

/// Whether a fact bears on a command, by its text alone: for those that have no cues.
namespace gitmem::facts {

/// Whether the text forbids the command, asks for it in another form, or is about its program.
bool speaks_of(std::string_view text, const shell::command& run);

/// The words for what a command does, such as `branch` for `git switch -c`.
std::string_view activity_of(const shell::command& run);
/// Whether the text is a rule about that activity, which the command does not visibly follow.
bool governs(const fact& item, const shell::command& run);

/// The commands, flags, paths and names that an agent would type if it followed the fact.
strings signs_of_use(const fact& item);

}  // namespace gitmem::facts
