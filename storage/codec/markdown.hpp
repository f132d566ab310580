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

/// One step of a walk through a document. HTML is given as text.
struct markdown_step {
  std::string
      kind;  ///< CommonMark's name for the node; `end` closes the last one that has children.
  std::string
      text;  ///< Of a leaf its words, of a link its address, and of a numbered list its start.
};
std::vector<markdown_step> steps_through(std::string_view markdown);

}  // namespace gitmem::storage::inline codec
