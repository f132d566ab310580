#pragma once

#include "frontends/cli/parser/command.hpp"

/// What the command table says of itself, for manuals and shells.
namespace gitmem::cli {

/// In the order of `command_group`.
inline constexpr auto group_titles =
    names("Daily", "Reviewing what was learned", "Curating", "Notes and handovers",
          "The project's history and code", "Taking things in", "Connecting agents",
          "Machines and teams", "Looking after the store");

struct flag_reference {
  strings names;      ///< With their dashes. An argument has one name, without any.
  std::string value;  ///< Such as `PATH` or `json|nl`; empty for a switch.
  std::string help;
  bool is_required = false;

  bool is_argument() const { return !names.front().starts_with('-'); }
};

struct command_reference {
  command_info info;
  std::vector<flag_reference> flags;  ///< Without those that every command has.
};

std::vector<command_reference> describe(const command_table& table);
std::vector<flag_reference> common_flags();
/// The path of the command that these arguments would run, or what is wrong with them.
result<std::string> command_named_by(const command_table& table, const strings& arguments);

}  // namespace gitmem::cli
