#include "pipeline/capture/import/passages.hpp"

#include <utility>

#include <re2/re2.h>

#include "pipeline/capture/reader.hpp"
#include "pipeline/text/markdown.hpp"

namespace gitmem::capture {
namespace {

constexpr std::size_t passage_size = 800;
/// Even a code block, or one endless line, is split here.
constexpr std::size_t longest_passage = 4000;

/// A line that only points elsewhere, or only decorates.
bool says_nothing(std::string_view line) {
  static const re2::LazyRE2 shape{
      R"((?:[-*+]|\d+\.) +\[[^\]]*\]\((?:#[^)]*\)|[^)/]*\.md\)(?: *(?:—|–|-|:) .*)?)|)"
      R"((?:\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))? *|</?(?:p|div|a|img|br|picture|source|details)\b[^>]*> *)+|)"
      R"(\[[^\]]+\]: +\S+|@\S+|[-=*_~]{3,})"};
  return RE2::FullMatch(trim(line), *shape);
}

/// Claude Code has `paths`, Copilot `applyTo` and Cursor `globs`, which it does not write as YAML.
std::string paths_in(const std::string& front) {
  static const re2::LazyRE2 field{R"((?im)^(?:paths|applyTo|globs) *:(.*(?:\n(?:[ \t-].*|$))*))"};
  static const re2::LazyRE2 always{R"((?im)^alwaysApply *: *true)"};
  static const re2::LazyRE2 remark{R"((?m)(^|\s)#.*)"};
  static const re2::LazyRE2 pattern{R"re("([^"]+)"|'([^']+)'|((?:\{[^}]*\}|[^\s,\[\]"'])+))re"};
  std::string value;
  if (RE2::PartialMatch(front, *always) || !RE2::PartialMatch(front, *field, &value))
    return "";
  RE2::GlobalReplace(&value, *remark, "");
  strings patterns;
  re2::StringPiece rest{value};
  for (std::array<std::string, 3> found;
       RE2::FindAndConsume(&rest, *pattern, found.data(), &found[1], &found[2]);)
    if (const auto glob = found[0] + found[1] + found[2]; glob != "-" && glob != "null")
      add_once(patterns, glob);
  return contains(patterns, "**") || contains(patterns, "**/*") ? "" : join(patterns, ", ");
}

class splitter {
 public:
  explicit splitter(std::string heading) : heading_{std::move(heading)} {}

  void take(const text::markdown_line& typed, std::string_view next) {
    static const re2::LazyRE2 heading{R"(#{1,3} +(.*?)[ #]*)"};
    static const re2::LazyRE2 underline{R"(={3,} *|-{3,} *|~{4,} *)"};
    const auto line = typed.text;
    std::string title;
    if (!typed.is_prose()) {
      add(line);
    } else if (RE2::FullMatch(line, *heading, &title)) {
      start(title);
    } else if (!trim(line).empty() && at_paragraph_start() && RE2::FullMatch(next, *underline)) {
      start(line);
    } else if (!says_nothing(line)) {
      const bool starts_item = is_list_item(line);
      if ((at_paragraph_start() || starts_item) && text_.size() + line.size() > passage_size)
        flush();
      add(line);
    }
  }

  std::vector<passage> finish() && {
    flush();
    return std::move(done_);
  }

 private:
  bool at_paragraph_start() const { return text_.empty() || text_.ends_with("\n\n"); }

  void start(std::string_view title) {
    flush();
    heading_ = one_line(title);
  }

  void add(std::string_view line) {
    if (trim(line).empty() && at_paragraph_start())
      return;
    if (text_.size() + line.size() > longest_passage)
      flush();
    while (line.size() > longest_passage) {
      text_ = head_bytes(line, longest_passage);
      line.remove_prefix(text_.size());
      flush();
    }
    text_.append(trim(line).empty() ? "" : line).append("\n");
  }

  void flush() {
    if (const auto text = trim(text_, "\n"); !text.empty())
      done_.push_back({heading_, std::string{text}});
    text_.clear();
  }

  std::string heading_;
  std::string text_;
  std::vector<passage> done_;
};

}  // namespace

outline outline_of(std::string_view markdown) {
  static const re2::LazyRE2 line_end{R"([ \t]*(?:\r\n?|\n))"};
  auto text = valid_utf8(trim(without_bom(markdown))) + '\n';
  RE2::GlobalReplace(&text, *line_end, "\n");
  text = without_spans(without_own_blocks(text), "<!-- crossmem:auto", "<!-- crossmem:end -->");
  text = without_spans(text, "<!--", "-->");
  std::string front;
  if (const auto end = text.find("\n---\n"); text.starts_with("---\n") && end != text.npos) {
    front = text.substr(0, end + 1);
    text.erase(0, end + std::string_view{"\n---\n"}.size());
  }
  const auto field = [&](std::string_view label) {
    return std::string{trim(between(front, label, "\n"), " \"'")};
  };
  splitter parts{field("\nname:")};
  const auto lines = text::markdown_lines(text);
  for (std::size_t n = 0; n < lines.size(); ++n)
    parts.take(lines[n], n + 1 < lines.size() ? lines[n + 1].text : "");
  outline found{lower(field("type:")), std::move(parts).finish(), paths_in(front)};
  if (auto summary = field("\ndescription:"); found.passages.empty() && !summary.empty())
    found.passages.push_back({field("\nname:"), std::move(summary)});
  return found;
}

}  // namespace gitmem::capture
