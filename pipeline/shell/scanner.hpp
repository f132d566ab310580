#pragma once

#include <string_view>
#include <vector>

#include "pipeline/shell/command.hpp"

/// Cuts a command line into words and separators, as a shell would.
namespace gitmem::shell {

/// What follows a simple command.
enum class separator { end, sequence, and_then, or_else, pipe };

/// A simple command as the shell's grammar sees it, wrappers and keywords included.
struct simple_command {
  std::vector<word> words;
  bool writes_file = false;
  separator next = separator::end;
};

/// Splits POSIX shell text. Drops comments, redirections and the bodies of here-documents.
std::vector<simple_command> scan(std::string_view text);

}  // namespace gitmem::shell
