#pragma once

#include "frontends/cli/parser/reference.hpp"

/// The table of all commands, and the manuals and completions that are printed from it.
namespace gitmem::cli {

/// Every command of `commands.inc`.
command_table all_commands();

std::string man_page(const std::vector<command_reference>& commands);
std::string markdown_reference(const std::vector<command_reference>& commands);

enum class user_shell { bash, zsh, fish };
constexpr auto names_of(user_shell) {
  return names("bash", "zsh", "fish");
}

std::string completion_script(user_shell shell, const std::vector<command_reference>& commands);

}  // namespace gitmem::cli
