#pragma once

#include <vector>

#include "messages/base/text.hpp"

/// The structure of Markdown, as CommonMark has it.
namespace gitmem::storage::inline codec {

enum class block_kind { item, paragraph, comment, fenced_code, other };

struct markdown_block {
  block_kind kind = block_kind::other;
  std::size_t first = 0;  ///< Its first line, counted from 0.
  std::size_t end = 0;    ///< The line after its last, which for an item may be a blank one.
  std::size_t depth = 0;  ///< The number of items that it lies in.
  bool is_open = false;   ///< A comment or a fence that nothing closes.
};

/// In the order of the text, so each comes before those that it holds. A quotation is one block.
std::vector<markdown_block> blocks_of(const strings& lines);

/// The `<!-- … -->` comments of a line of text, except those that it shows as code.
strings comments_in(std::string_view line);

/// The words of a document that are neither code nor a comment. A line ends at any markup.
std::string prose_of(std::string_view markdown);

}  // namespace gitmem::storage::inline codec
