#include "frontends/setup/blocks.hpp"

#include <ranges>

#include "config/embedded.hpp"
#include "messages/base/names.hpp"
#include "pipeline/text/markdown.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::setup {
namespace {

/// In the order of `block_kind`. Capture strips whatever starts like them.
constexpr auto openings = names("<!-- umx-start: do not edit manually -->",
                                "<!-- umx-start: how to use gitmem; do not edit manually -->");
constexpr std::string_view any_opening = "<!-- umx-start";
constexpr std::string_view closing = "<!-- umx-end -->";

std::string_view opening_of(block_kind kind) {
  return openings.at(static_cast<std::size_t>(kind));
}

/// From the start of the opening marker to the end of the closing one.
struct block {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The numbers of the lines that could be markers. A fence that is never closed hides nothing, or
/// else a block appended to it would never be found again.
std::vector<std::size_t> marker_lines(const std::vector<text::markdown_line>& lines) {
  std::vector<std::size_t> found;
  for (std::size_t n = 0; n < lines.size(); ++n)
    if (const auto line = trim(lines[n].text); (lines[n].is_prose() || lines[n].is_unclosed) &&
                                               (line.starts_with(any_opening) || line == closing))
      found.push_back(n);
  return found;
}

result<std::vector<block>> blocks_of(std::string_view text, block_kind kind) {
  const auto lines = text::markdown_lines(without_bom(text));
  const auto markers = marker_lines(lines);
  std::vector<block> found;
  for (auto at = markers.begin(); at != markers.end(); ++at) {
    if (trim(lines[*at].text) != opening_of(kind))
      continue;
    if (at + 1 == markers.end() || trim(lines[at[1]].text) != closing)
      return fail(errc::invalid, "the block at line {} has no end; add {} or delete its start",
                  *at + 1, closing);
    found.push_back({static_cast<std::size_t>(lines[*at].text.begin() - text.begin()),
                     static_cast<std::size_t>(lines[at[1]].text.end() - text.begin())});
  }
  return found;
}

/// Undoes `with_paragraph`.
void erase(std::string& text, block gone) {
  const std::string line_end{storage::line_end_of(text)};
  const auto before = without_bom(std::string_view{text}.substr(0, gone.begin));
  const auto rest = std::string_view{text}.substr(gone.end);
  if (before.ends_with(line_end + line_end) &&
      (rest.size() <= line_end.size() || rest.starts_with(line_end + line_end)))
    gone.begin -= 2 * line_end.size();
  else if (rest.starts_with(line_end))
    gone.end += line_end.size();
  text.erase(gone.begin, gone.end - gone.begin);
}

}  // namespace

result<std::optional<std::string>> find_block(std::string_view text, block_kind kind) {
  GITMEM_TRY(const auto blocks, blocks_of(text, kind));
  if (blocks.empty())
    return std::nullopt;
  const auto whole = trim(text.substr(blocks[0].begin, blocks[0].end - blocks[0].begin));
  const auto skipped = opening_of(kind).size();
  return std::string{trim(whole.substr(skipped, whole.size() - skipped - closing.size()))};
}

result<std::string> with_block(std::string_view text, block_kind kind, std::string_view body) {
  GITMEM_TRY(const auto blocks, blocks_of(text, kind));
  const auto fresh =
      format("{}\n{}{}{}", opening_of(kind), trim(body), trim(body).empty() ? "" : "\n", closing);
  if (blocks.empty())
    return with_paragraph(text, fresh);
  std::string changed{text};
  for (const auto& extra : blocks | std::views::drop(1) | std::views::reverse)
    erase(changed, extra);
  return changed.replace(blocks[0].begin, blocks[0].end - blocks[0].begin,
                         replace_all(fresh, "\n", storage::line_end_of(text)));
}

result<std::string> without_block(std::string_view text, block_kind kind) {
  GITMEM_TRY(const auto blocks, blocks_of(text, kind));
  std::string changed{text};
  for (const auto& each : blocks | std::views::reverse)
    erase(changed, each);
  return changed;
}

std::string with_paragraph(std::string_view text, std::string_view paragraph) {
  const auto added = without_bom(text).empty()                      ? format("{}\n", paragraph)
                     : text.ends_with('\n') || text.ends_with('\r') ? format("\n{}\n", paragraph)
                                                                    : format("\n\n{}", paragraph);
  return std::string{text} + replace_all(added, "\n", storage::line_end_of(text));
}

std::string_view advice_text() {
  return config::embedded("agents/skill.md");
}

}  // namespace gitmem::setup
