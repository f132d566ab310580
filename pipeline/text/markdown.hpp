#pragma once

#include <optional>

#include "messages/base/text.hpp"

/// Tells code from prose, and finds list items, in Markdown as people type it.
namespace gitmem::text {

enum class line_kind { prose, fence, code };

struct markdown_line {
  std::string_view text;  ///< Without its line end.
  line_kind kind = line_kind::prose;
  bool is_unclosed = false;  ///< In a code block that no fence closes.

  bool is_prose() const { return kind == line_kind::prose; }
};

/// Fences pair up as in CommonMark, but count at any indentation and inside HTML, and the one that
/// closes may have words after it.
std::vector<markdown_line> markdown_lines(std::string_view markdown);

/// The text after a bullet or a list's number, if the trimmed line has one.
std::optional<std::string_view> list_item(std::string_view line);

}  // namespace gitmem::text
