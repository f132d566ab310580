#include "storage/codec/fact_passages.hpp"

#include <algorithm>
#include <span>

#include <re2/re2.h>

#include "storage/codec/fact_line.hpp"
#include "storage/codec/markdown.hpp"

namespace gitmem::storage::inline codec {
namespace {

/// What the Markdown makes of a line.
enum class role {
  blank,
  prose,
  item,  ///< The first line of one.
  text,  ///< More of a paragraph.
  comment,
  hidden,  ///< Code or front matter.
};

struct marked_line {
  std::string_view text;
  role is = role::prose;
  std::size_t depth = 0;  ///< As for a block, but an item lies in itself.
  std::string_view problem;

  bool has_metadata() const { return contains(text, metadata_opens); }
  bool is_stored() const {
    return is != role::comment && is != role::hidden && is_fact_line(text) && has_metadata();
  }
  bool starts_a_fact() const {
    return is_stored() || (is == role::item && depth == 1 && is_fact_line(text));
  }
};

std::string_view indent_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool is_conflict_marker(std::string_view line) {
  return line.starts_with("<<<<<<< ") || line.starts_with("||||||| ") || line == "=======" ||
         line.starts_with(">>>>>>> ");
}

/// The line without its first piece of metadata, and that piece.
std::pair<std::string, std::string_view> without_metadata(std::string_view line) {
  const auto opens = line.find(metadata_opens);
  const auto closes = line.find(metadata_closes, opens);
  if (closes == std::string_view::npos)
    return {std::string{line}, ""};
  const auto end = closes + metadata_closes.size();
  return {std::string{line.substr(0, opens)}.append(line.substr(end)),
          line.substr(opens, end - opens)};
}

/// What the parser is given. No words or metadata of a stored fact may open or close anything.
std::string outline_of(std::string_view line) {
  if (is_conflict_marker(line))
    return "#";
  if (!contains(line, metadata_opens))
    return replace_all(line, "-\u00A0", "- ");
  const auto closes = line.find(metadata_closes, line.find(metadata_opens));
  const auto rest =
      closes == std::string_view::npos ? "" : line.substr(closes + metadata_closes.size());
  const auto* start = is_fact_line(line) ? "- x" : trim(line).starts_with("<!-- -") ? "<!--" : "x";
  return std::string{indent_of(line)}.append(start).append(rest);
}

/// Its number of lines. Two rules with a list between them are no front matter.
std::size_t front_matter_in(const std::vector<marked_line>& lines) {
  static const re2::LazyRE2 key{R"(^["']?\pL[\pL\d_ -]*["']?:(\s|$))"};
  const auto is_rule = [](const marked_line& line) { return trim(line.text) == "---"; };
  const auto has_words = [](const marked_line& line) { return line.is != role::blank; };
  const auto opens = std::ranges::find_if(lines, has_words);
  if (opens == lines.end() || !is_rule(*opens))
    return 0;
  const auto closes = std::find_if(opens + 1, lines.end(), is_rule);
  const auto first = std::find_if(opens + 1, closes, [&](const marked_line& line) {
    return has_words(line) && !line.text.starts_with('#');
  });
  if (closes == lines.end() || first == closes || !RE2::PartialMatch(first->text, *key) ||
      std::any_of(opens, closes, std::mem_fn(&marked_line::is_stored)))
    return 0;
  return static_cast<std::size_t>(closes - lines.begin()) + 1;
}

void mark(std::span<marked_line> lines, const markdown_block& block) {
  auto& first = lines.front();
  if (block.kind == block_kind::item && first.is != role::item)
    first = {first.text, role::item, block.depth + 1};
  if (block.kind == block_kind::item || block.kind == block_kind::other)
    return;
  const auto inside = block.kind == block_kind::paragraph ? role::text
                      : block.kind == block_kind::comment ? role::comment
                                                          : role::hidden;
  const auto is_typed = [](const marked_line& line) {
    return is_fact_line(line.text) && !line.has_metadata();
  };
  if (block.is_open && std::ranges::any_of(lines.subspan(1), is_typed))
    first.problem = "nothing closes this comment or fence, so the lines below it are no facts";
  // A comment in front of an item's words hides only itself.
  const bool has_words = inside == role::text || (inside == role::comment && lines.size() == 1 &&
                                                  !trim(first.text).ends_with(metadata_closes));
  for (auto& line : lines.subspan(first.is == role::item && has_words ? 1 : 0))
    if (!block.is_open || !line.is_stored()) {
      line.is = inside;
      line.depth = block.depth;
    }
}

std::vector<marked_line> marked_lines(std::string_view content) {
  std::vector<marked_line> lines;
  for (const auto line : lines_of(without_bom(content)))
    lines.push_back({line, trim(line).empty() ? role::blank : role::prose});
  const auto front_matter = front_matter_in(lines);
  strings outline;
  for (auto& line : lines) {
    if (outline.size() < front_matter)
      line.is = role::hidden;
    if (line.text.starts_with("<<<<<<< "))
      line.problem = "git left a conflict here; keep one side";
    outline.push_back(line.is == role::hidden ? "" : outline_of(line.text));
  }
  for (const auto& block : blocks_of(outline))
    mark(std::span{lines}.subspan(block.first, block.end - block.first), block);
  return lines;
}

/// Puts the lines of a fact on one: `Never run: a; b (only on CI)`.
class fact_joiner {
 public:
  explicit fact_joiner(const marked_line& first) : top_{std::max<std::size_t>(first.depth, 1)} {
    add_words(first.text);
  }

  /// False if the line is no part of the fact.
  bool take(const marked_line& line) {
    const bool opens_item = line.is == role::item && line.depth > top_;
    const bool is_inside = line.depth >= top_ + (metadata_.empty() ? 0 : 1);
    if (line.is_stored() || (line.has_metadata() && (!metadata_.empty() || line.depth > top_)))
      return false;
    if (opens_item)
      add_item(line);
    else if (line.is == role::text && is_inside)
      add_words(line.text);
    else
      return false;
    return true;
  }

  void add_comment(std::string_view line) { comments_.emplace_back(trim(line)); }

  /// A person's comments go below the fact, where they outlast its being written back.
  void finish(passage read, std::vector<passage>& passages) && {
    go_to_level(0);
    for (auto& comment : metadata_.empty() ? comments_in(words_) : strings{}) {
      words_ = replace_all(words_, comment, "");
      comments_.push_back(std::move(comment));
    }
    const bool is_readable = valid_utf8(read.text) == read.text;
    read.fact_line = read.text;
    if (is_readable && (contains(read.text, "\n") || !comments_.empty()))
      read.fact_line = one_line(words_).append(metadata_.empty() ? "" : " ").append(metadata_);
    const bool is_rewritten = is_readable && !comments_.empty();
    if (is_rewritten)
      read.text = read.indent + read.fact_line;
    const auto remarks = read.indent + "  " + join(comments_, " ");
    const auto number = read.line_number;
    passages.push_back(std::move(read));
    if (is_rewritten)
      passages.push_back({remarks, number});
  }

 private:
  void add_words(std::string_view line) {
    const auto [words, metadata] = without_metadata(line);
    words_.append(words_.empty() ? "" : " ").append(trim(words));
    if (!metadata.empty())
      metadata_ = metadata;
  }

  void add_item(const marked_line& line) {
    static const re2::LazyRE2 bullet{R"(^\s*[-*+][\s\x{A0}]*)"};
    go_to_level(line.depth - top_);
    std::string words{line.text};
    RE2::Replace(&words, *bullet, "");
    words_.append(trim(words));
  }

  void go_to_level(std::size_t level) {
    const bool has_a_stop = words_.find_last_of(".:;,!?") == words_.size() - 1;
    if (level > level_) {
      words_ += level_ > 0 ? " (" : has_a_stop ? " " : ": ";
      ++level_;
      return;
    }
    const bool has_closed = level_ > std::max<std::size_t>(level, 1);
    for (; level_ > level; --level_)
      words_ += level_ > 1 ? ")" : "";
    if (level > 0)
      words_ += has_a_stop && !has_closed ? " " : "; ";
  }

  std::size_t top_;
  std::size_t level_ = 0;  ///< Of the list that is being read, below the fact's own.
  std::string words_;
  std::string_view metadata_;
  strings comments_;
};

}  // namespace

std::vector<passage> passages_of(std::string_view content) {
  const auto lines = marked_lines(content);
  std::vector<passage> passages;
  for (std::size_t n = 0; n < lines.size();) {
    const auto& first = lines[n];
    passage read{std::string{first.text}, ++n, "", std::string{first.problem}};
    if (!first.starts_a_fact()) {
      passages.push_back(std::move(read));
      continue;
    }
    if (first.is == role::item && first.depth == 1)
      read.indent = indent_of(first.text);
    fact_joiner joined{first};
    for (auto next = n; next < lines.size(); ++next) {
      if (lines[next].is == role::blank ||
          (lines[next].is == role::comment && lines[next].depth > 0))
        continue;
      if (!joined.take(lines[next]))
        break;
      for (; n <= next; ++n) {
        read.text.append("\n").append(lines[n].text);
        if (lines[n].is == role::comment)
          joined.add_comment(lines[n].text);
      }
    }
    std::move(joined).finish(std::move(read), passages);
  }
  return passages;
}

}  // namespace gitmem::storage::inline codec
