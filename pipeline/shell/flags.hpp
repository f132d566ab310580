#pragma once

#include "pipeline/shell/command.hpp"

/// The spellings of one flag, such as `-f` and `--force`, for the commands in `shell/flags.txt`.
namespace gitmem::shell {

/// Whether a program's words have the flag in any spelling, or every flag of a bundle like `-rf`.
bool has_flag(std::span<const word> words, std::string_view wanted);

/// For patterns that are matched as text: those of the commands that have a flag of the pattern in
/// another spelling, with the pattern's in its place.
std::vector<command> respelled_for(std::string_view pattern, const std::vector<command>& commands);

}  // namespace gitmem::shell
