#include "pipeline/code_history/comments.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "messages/base/format.hpp"

namespace gitmem::code_history {
namespace {

class comment_scanner {
 public:
  comment_scanner(std::string_view source, syntax style) : rest_{source}, style_{style} {}

  separated run() {
    const bool uses_hash = style_ == syntax::python || style_ == syntax::hash;
    const std::string_view line_mark = uses_hash ? "#" : style_ == syntax::dashes ? "--" : "//";
    while (!rest_.empty()) {
      found_.code += take(rest_.find_first_of("#/-\"'`"));
      if (rest_.starts_with(line_mark) && (style_ != syntax::hash || follows_space()))
        line_comment();
      else if (!uses_hash && rest_.starts_with("/*"))
        add_comment(enclosed(2, "*/"), "/*! \t");
      else if (style_ == syntax::python &&
               (rest_.starts_with("\"\"\"") || rest_.starts_with("'''")))
        long_string(enclosed(3, rest_.substr(0, 3)), true);
      else if ((style_ == syntax::go || style_ == syntax::script) && rest_.starts_with('`'))
        long_string(enclosed(1, "`"), false);
      else if (style_ == syntax::script && rest_.starts_with('/') && expects_value())
        regular_expression();
      else if (style_ == syntax::outermost && rest_.starts_with('"') && found_.code.ends_with('R'))
        raw_string();
      else if (rest_.starts_with('"') || rest_.starts_with('\''))
        short_string();
      else
        found_.code += take(1);
    }
    return std::move(found_);
  }

 private:
  std::string_view take(std::size_t size) {
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view enclosed(std::size_t opening, std::string_view closing) {
    take(opening);
    const auto inside = take(rest_.find(closing));
    take(closing.size());
    return inside;
  }

  bool follows_space() const { return found_.code.empty() || found_.code.back() <= ' '; }

  /// Elsewhere a slash divides, or closes a tag.
  bool expects_value() const {
    const auto before = trim(tail_bytes(found_.code, 40));
    return before.ends_with("return") || before.ends_with("=>") ||
           (!before.empty() &&
            std::string_view{"(,=:[!&|?;"}.find(before.back()) != std::string_view::npos);
  }

  /// Its backticks and `/*` open nothing.
  void regular_expression() {
    constexpr std::size_t longest = 500;
    static const RE2 literal{R"(^(/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/))"};
    re2::StringPiece whole;
    const bool is_one = RE2::PartialMatch(head_bytes(rest_, longest), literal, &whole);
    take(is_one ? whole.size() : 1);
    found_.code += is_one ? "\"\"" : "/";
  }

  void add_comment(std::string_view text, std::string_view margin) {
    auto& added = found_.comments.emplace_back(comment{.offset = found_.code.size()});
    for (const auto line : lines_of(text))
      added.text.append(trim(trim(line, margin))).push_back('\n');
    open_until_ = std::string::npos;
  }

  void line_comment() {
    const auto line = take(rest_.find('\n'));
    if (line.starts_with("#!"))
      return;
    const auto between =
        std::string_view{found_.code}.substr(std::min(open_until_, found_.code.size()));
    if (open_until_ == std::string::npos || between.rfind('\n') != 0 || !trim(between).empty())
      found_.comments.push_back({.offset = found_.code.size()});
    found_.comments.back().text.append(trim(line, "#/!-=*< \t")).push_back('\n');
    open_until_ = found_.code.size();
  }

  /// One that starts a line of Python is a docstring.
  void long_string(std::string_view inside, bool may_document) {
    const auto before = tail_bytes(found_.code, 40);
    if (may_document && trim(before.substr(before.rfind('\n') + 1), " \tr").empty())
      add_comment(inside, " \t");
    else
      found_.code += "\"\"";
  }

  void raw_string() {
    constexpr std::size_t longest_delimiter = 17;
    const auto opens = rest_.substr(0, longest_delimiter + 1).find('(');
    if (opens == std::string_view::npos)
      short_string();
    else
      long_string(enclosed(opens, format("){}\"", rest_.substr(1, opens - 1))), false);
  }

  /// A quote that its line does not close soon is a lifetime, an apostrophe or part of a pattern.
  void short_string() {
    const bool is_character =
        rest_.front() == '\'' && (style_ == syntax::c || style_ == syntax::outermost);
    const auto reach = std::min<std::size_t>(rest_.size(), is_character ? 4 : 2000);
    std::size_t at = 1;
    while (at < reach && rest_[at] != rest_.front() && rest_[at] != '\n')
      at += rest_[at] == '\\' ? 2 : 1;
    std::string text{take(at < reach && rest_[at] == rest_.front() ? at + 1 : 1)};
    std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
    found_.code += text;
  }

  std::string_view rest_;
  syntax style_;
  separated found_;
  /// Where the code stood at the end of the last comment, if that was a line comment.
  std::size_t open_until_ = std::string::npos;
};

}  // namespace

separated separate_comments(std::string_view source, syntax style) {
  return comment_scanner{source, style}.run();
}

std::string outermost_level(std::string_view code) {
  static const RE2 opens_scope{R"((?:namespace +[\w:]+|extern +"C")\s*$)"};
  static const RE2 file_local{R"((?m)^[ \t]*static\s[^;{]*)"};
  std::string outer;
  std::size_t depth = 0;
  for (const char c : code) {
    if (depth == 0)
      outer += c;
    if (c == '{' && depth == 0) {
      const auto before = tail_bytes(outer, 200);
      depth = RE2::PartialMatch(before.substr(0, before.size() - 1), opens_scope) ? 0 : 1;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && depth > 0 && --depth == 0) {
      outer += "\n}";
    }
  }
  RE2::GlobalReplace(&outer, file_local, "");
  return outer;
}

}  // namespace gitmem::code_history
