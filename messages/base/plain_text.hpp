#pragma once

#include <string>
#include <string_view>

/// Cleans typed or pasted text of what only a terminal reads.
namespace gitmem::inline base {

/// Without a terminal's control sequences, such as `ESC[31m`.
std::string without_colours(std::string_view text);

/// Typed or pasted text as gitmem keeps it: `printable`, with no BOM, and LF for every line end.
std::string plain_text(std::string_view text);

}  // namespace gitmem::inline base
