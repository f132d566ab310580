#include "storage/codec/markdown.hpp"

#include <algorithm>
#include <memory>

#include <cmark.h>

namespace gitmem::storage::inline codec {
namespace {

constexpr std::string_view comment_opens = "<!--";

/// Calls `visit(node, enters)` on the way into each node, and on the way out of those with
/// children.
void walk(std::string_view text, auto visit) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document{
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free};
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> nodes{
      cmark_iter_new(document.get()), cmark_iter_free};
  for (auto event = cmark_iter_next(nodes.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(nodes.get()))
    visit(cmark_iter_get_node(nodes.get()), event == CMARK_EVENT_ENTER);
}

std::string_view literal_of(cmark_node* node) {
  const char* literal = cmark_node_get_literal(node);
  return literal == nullptr ? "" : literal;
}

bool starts_with_fence(std::string_view text) {
  return trim(text).starts_with("```") || trim(text).starts_with("~~~");
}

/// cmark's last line is off by one for some of these, so their lines are counted.
void describe_literal(markdown_block& block, cmark_node* node, const strings& lines) {
  const auto literal = literal_of(node);
  block.end = block.first + static_cast<std::size_t>(std::ranges::count(literal, '\n'));
  const std::string_view line = lines.at(block.first);
  const auto column = static_cast<std::size_t>(cmark_node_get_start_column(node) - 1);
  if (cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK) {
    block.kind = trim(literal).starts_with(comment_opens) ? block_kind::comment : block_kind::other;
    block.is_open = block.kind == block_kind::comment && !contains(literal, "-->");
  } else if (starts_with_fence(line.substr(std::min(column, line.size())))) {
    block.kind = block_kind::fenced_code;
    ++block.end;
    block.is_open = block.end >= lines.size() || !starts_with_fence(lines[block.end]);
    block.end = std::min(block.end + (block.is_open ? 0 : 1), lines.size());
  }
}

}  // namespace

std::vector<markdown_block> blocks_of(const strings& lines) {
  std::vector<markdown_block> blocks;
  std::size_t depth = 0;
  std::size_t quotations = 0;
  walk(join(lines, "\n") + '\n', [&](cmark_node* node, bool enters) {
    const auto type = cmark_node_get_type(node);
    if (type > CMARK_NODE_LAST_BLOCK || type == CMARK_NODE_DOCUMENT || type == CMARK_NODE_LIST)
      return;
    if (enters && quotations == 0) {
      auto& block = blocks.emplace_back(
          markdown_block{.kind = type == CMARK_NODE_ITEM        ? block_kind::item
                                 : type == CMARK_NODE_PARAGRAPH ? block_kind::paragraph
                                                                : block_kind::other,
                         .first = static_cast<std::size_t>(cmark_node_get_start_line(node) - 1),
                         .end = static_cast<std::size_t>(cmark_node_get_end_line(node)),
                         .depth = depth});
      if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_CODE_BLOCK)
        describe_literal(block, node, lines);
      block.end = std::clamp(block.end, block.first + 1, lines.size());
    }
    if (type == CMARK_NODE_ITEM || type == CMARK_NODE_BLOCK_QUOTE) {
      auto& open = type == CMARK_NODE_ITEM ? depth : quotations;
      open = enters ? open + 1 : open - 1;
    }
  });
  return blocks;
}

strings comments_in(std::string_view line) {
  strings comments;
  // A word in front keeps the line from being read as a block.
  if (contains(line, comment_opens))
    walk(std::string{"x "}.append(line), [&](cmark_node* node, bool /*enters*/) {
      if (cmark_node_get_type(node) == CMARK_NODE_HTML_INLINE &&
          literal_of(node).starts_with(comment_opens))
        comments.emplace_back(literal_of(node));
    });
  return comments;
}

std::string prose_of(std::string_view markdown) {
  std::string prose;
  walk(markdown, [&](cmark_node* node, bool /*enters*/) {
    prose += cmark_node_get_type(node) == CMARK_NODE_TEXT ? literal_of(node) : "\n";
  });
  return prose;
}

std::vector<markdown_step> steps_through(std::string_view markdown) {
  std::vector<markdown_step> steps;
  walk(markdown, [&](cmark_node* node, bool enters) {
    const char* address = cmark_node_get_url(node);
    if (!enters)
      steps.push_back({"end"});
    else if (cmark_node_get_list_type(node) == CMARK_ORDERED_LIST)
      steps.push_back({"numbered_list", std::to_string(cmark_node_get_list_start(node))});
    else
      steps.push_back({cmark_node_get_type_string(node),
                       std::string{address != nullptr ? address : literal_of(node)}});
  });
  return steps;
}

}  // namespace gitmem::storage::inline codec
