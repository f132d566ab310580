#include "pipeline/text/markdown.hpp"

#include "storage/codec/markdown.hpp"

namespace gitmem::text {
namespace {

constexpr std::size_t shortest_fence = 3;

/// The fence on a trimmed line, with the language that follows it directly. Empty if there is none.
std::string_view fence_on(std::string_view line) {
  const auto mark = line.substr(0, shortest_fence);
  if (mark != "```" && mark != "~~~")
    return {};
  const auto length = std::min(line.find_first_not_of(mark), line.size());
  const bool closes_on_this_line = contains(line.substr(length), mark);
  return closes_on_this_line ? "" : line.substr(0, line.find_first_of(" \t\r`", length));
}

/// Only the fences, so that no list, tag or indentation around them changes how they pair up.
strings fences_of(const std::vector<markdown_line>& lines) {
  strings fences(lines.size());
  bool has_long_tildes = false;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const auto fence = fence_on(trim(lines[n].text));
    // Under a line of text, a row of tildes underlines a title or a compiler's error.
    if (fence.starts_with("~~~~")) {
      has_long_tildes = has_long_tildes || n == 0 || trim(lines[n - 1].text).empty();
      if (!has_long_tildes)
        continue;
    }
    fences[n] = fence;
  }
  return fences;
}

}  // namespace

std::vector<markdown_line> markdown_lines(std::string_view markdown) {
  std::vector<markdown_line> lines;
  for (const auto line : lines_of(markdown))
    lines.push_back({line});
  if (!contains(markdown, "```") && !contains(markdown, "~~~"))
    return lines;
  for (const auto& block : storage::blocks_of(fences_of(lines))) {
    if (block.kind != storage::block_kind::fenced_code)
      continue;
    for (auto n = block.first; n < block.end; ++n) {
      const bool is_fence = n == block.first || (n + 1 == block.end && !block.is_open);
      lines[n].kind = is_fence ? line_kind::fence : line_kind::code;
      lines[n].is_unclosed = block.is_open;
    }
  }
  return lines;
}

std::optional<std::string_view> list_item(std::string_view line) {
  const auto marker = line.substr(0, line.find_first_of(" \t"));
  const auto after_digits = trim(marker, "0123456789");
  const bool is_item = marker == "-" || marker == "*" || marker == "+" ||
                       (marker.size() > 1 && (after_digits == "." || after_digits == ")"));
  return is_item ? std::optional{trim(line.substr(marker.size()))} : std::nullopt;
}

}  // namespace gitmem::text
