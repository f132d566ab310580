#pragma once

#include <optional>

#include "pipeline/shell/command.hpp"

/// Tells what a command is run for.
namespace gitmem::shell {

/// Whether a command only looks at things.
bool inspects(const command& run);
bool edits_files(const command& run);
/// Whether it is run for its own sake, unlike one that looks, filters, tidies or tries out code.
bool is_goal(const command& run);
/// Whether it may prepare for a goal: it changes something, and is no edit or experiment.
bool is_step(const command& run);
/// The one file that these commands print, if that is all they do.
std::optional<std::string> shown_file(const std::vector<command>& commands);

/// The program inside all runners, with its subcommands: `manage.py test`, `npm build`.
strings core_of(const command& run);

enum class purpose { test, lint, type_check, format, build, check, deploy };
constexpr auto names_of(purpose) {
  return names("test", "lint", "type-check", "format", "build", "check", "deploy");
}

/// What a command does for a project, as far as its words tell.
std::optional<purpose> purpose_of(const command& run);
std::optional<purpose> purpose_named_by(std::string_view words);

/// The command without what belonged to one use: source files, test filters and verbosity.
command in_general(command run);

/// As a fact quotes it, with the `cd` that it needs.
std::string spelled(const command& run);

}  // namespace gitmem::shell
