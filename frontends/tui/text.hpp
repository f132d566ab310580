#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Text measured in terminal cells.
namespace gitmem::tui {

enum class tone { plain, strong, faint, accent, good, warning, bad };

struct span {
  std::string text;
  tone look = tone::plain;
  bool inverted = false;
};
using line = std::vector<span>;
using lines = std::vector<line>;

/// On one line, with a visible sign for each character that a terminal would obey.
std::string harmless(std::string_view text);
std::size_t width_of(std::string_view harmless_text);
std::size_t width_of(const line& parts);

/// Harmless, and exactly this wide: padded, or cut with an ellipsis.
line fitted(const line& parts, std::size_t width);
/// Broken at spaces and line feeds. The rows after the first are indented as far as `lead`.
lines wrapped(const span& lead, const span& body, std::size_t width);

}  // namespace gitmem::tui
