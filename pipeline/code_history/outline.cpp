#include "pipeline/code_history/outline.hpp"

#include <algorithm>
#include <deque>
#include <fstream>
#include <mutex>
#include <set>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/format.hpp"
#include "pipeline/code_history/comments.hpp"
#include "pipeline/code_history/declarators.hpp"
#include "pipeline/text/markdown.hpp"
#include "storage/os/files.hpp"

namespace gitmem::code_history {
namespace {

constexpr std::size_t most_source_bytes = 1 << 20;
constexpr std::size_t longest_opening = 4000;

enum class name_role { exported, only, imported, entry, defined, declared };
constexpr auto names_of(name_role) {
  return names("export", "only", "import", "entry", "name", "declare");
}

class language {
 public:
  explicit language(const std::vector<std::string_view>& words)
      : title{words.at(1)},
        style{from_name<syntax>(words.at(2)).value()},
        extensions{words.begin() + 3, words.end()} {}

  std::string_view title;
  syntax style;
  std::vector<std::string_view> extensions;
  std::vector<std::pair<name_role, std::string_view>> rules;

  /// Compiled when a file first needs them, since a project has few languages.
  const RE2& pattern(std::size_t rule) const {
    std::call_once(compiled_, [this] {
      for (const auto& [role, source] : rules)
        patterns_.emplace_back(format("(?m){}", source));
    });
    return patterns_[rule];
  }

 private:
  mutable std::once_flag compiled_;
  mutable std::deque<RE2> patterns_;
};

const language* language_of(const fs::path& path) {
  static const auto languages = [] {
    std::deque<language> read;
    for (const auto line : config::embedded_lines("history/languages.txt"))
      if (const auto role = from_name<name_role>(line.substr(0, line.find(' '))))
        read.back().rules.emplace_back(*role, line.substr(line.find(' ') + 1));
      else
        read.emplace_back(split(line));
    return read;
  }();
  const auto extension = lower(trim(path.extension().native(), "."));
  const auto found = std::ranges::find_if(
      languages, [&](const language& each) { return contains(each.extensions, extension); });
  return found == languages.end() ? nullptr : &*found;
}

/// One item of a list such as `a as b, c: d`, or of a Go block.
std::string_view name_in(std::string_view item, name_role role, const language& rules) {
  const bool in_go_block = rules.style == syntax::go && role == name_role::exported;
  if (in_go_block && item.starts_with("\t\t"))
    return {};
  const auto words = split(item, " \t\\");
  if (words.empty())
    return {};
  const bool takes_last = role == name_role::imported
                              ? rules.style == syntax::go
                              : contains(item, " as ") || words.front() == "type";
  auto word = trim(takes_last ? words.back() : words.front(), "'\"");
  if (role != name_role::imported && !contains(word, "::"))
    word = word.substr(0, word.find(':'));
  return in_go_block && !word.empty() && (word.front() < 'A' || word.front() > 'Z') ? "" : word;
}

void read_names(const language& rules, std::string_view code, outline& found) {
  std::array<strings, names_of(name_role{}).size()> lists;
  const auto list = [&](name_role role) -> strings& {
    return lists.at(static_cast<std::size_t>(role));
  };
  std::set<std::pair<name_role, std::string_view>> seen;
  const auto add = [&](name_role role, std::string_view word) {
    if (!word.empty() && seen.emplace(role, word).second)
      list(role).emplace_back(word);
  };
  for (std::size_t n = 0; n < rules.rules.size(); ++n) {
    const auto role = rules.rules[n].first;
    std::array<re2::StringPiece, 2> groups;
    for (std::size_t at = 0;
         rules.pattern(n).Match(code, at, code.size(), RE2::UNANCHORED, groups.data(), 2);) {
      at = static_cast<std::size_t>(groups[0].end() - code.data());
      for (const auto item : split({groups[1].data(), groups[1].size()}, ",\n"))
        add(role, name_in(item, role, rules));
      if (role == name_role::declared) {
        const auto declared = read_declarators(code.substr(at));
        for (const auto word : declared.names)
          add(name_role::exported, word);
        at += declared.size;
      }
    }
  }
  using enum name_role;
  found.exports = list(list(only).empty() ? exported : only);
  found.imports = std::move(list(imported));
  found.entry_points = std::move(list(entry));
  found.names = list(exported);
  std::ranges::copy_if(list(defined), std::back_inserter(found.names),
                       [&](const std::string& word) { return !seen.contains({exported, word}); });
}

std::string first_sentence(std::string_view paragraphs) {
  static const RE2 stop{R"((.{12,}?[^.\s]{2}[.!?]) .*)"};
  const auto text = head_bytes(trim(paragraphs), longest_opening);
  const auto first = one_line(text.substr(0, text.find("\n\n")));
  std::string sentence;
  return RE2::FullMatch(first, stop, &sentence) ? sentence : first;
}

/// The first comment that says something, if only imports and the like stand before it.
std::string leading_purpose(const separated& parts, const fs::path& path) {
  static const RE2 preamble{
      R"((?:\s*(?:#[^\n]*|(?:package|import|from|use|using|require|set|<\?php|['"]use \w+['"])\b[^\n]*|r)(?:\n|$))*\s*)"};
  static const RE2 formality{
      R"((?i)copyright|spdx-|licen[sc]ed? (?:under|to)|all rights reserved|^(?:-?\*- |coding[:=]|vim?:|eslint|@ts-|@flow|prettier-|pylint|noqa|ruff:|mypy:|type: |go:build|\+build|shellcheck|frozen_string|nolint|clang-format|todo\b|<reference|reference ))"};
  static const RE2 tags{R"((?m)^[@\\](?:file(?:overview)?|brief|module|description)\b *)"};
  for (const auto& [whole, offset] : parts.comments) {
    if (!RE2::FullMatch(std::string_view{parts.code}.substr(0, offset), preamble))
      break;
    std::string text{head_bytes(whole, longest_opening)};
    RE2::GlobalReplace(&text, tags, "");
    auto rest = trim(text);
    if (const auto name = path.filename().native(); rest.starts_with(name))
      rest = trim(rest.substr(name.size()), " \n:-");
    for (; !rest.empty(); rest = trim(rest.substr(std::min(rest.find("\n\n"), rest.size())))) {
      const auto paragraph = rest.substr(0, rest.find("\n\n"));
      if (!RE2::PartialMatch(paragraph, formality))
        return first_sentence(paragraph);
      if (contains(lower(rest), "warrant"))  // the rest of a licence
        break;
    }
  }
  return "";
}

outline outline_of_prose(std::string_view content) {
  static const RE2 front_matter{R"((?s)^---\n.*?\n---\n)"};
  outline found{.text = std::string{content}};
  RE2::Replace(&found.text, front_matter, "");
  static const RE2 not_prose{R"((?m)^(?:[|<>]|\[?!\[|===|---)[^\n]*)"};
  std::string opening;
  for (const auto& [heading, text] : sections_of(found.text)) {
    if (!heading.empty())
      found.names.push_back(one_line(heading));
    if (found.names.size() <= 1)
      for (const auto& line : text::markdown_lines(head_bytes(text, longest_opening)))
        opening.append(line.is_prose() ? line.text : "").push_back('\n');
  }
  RE2::GlobalReplace(&opening, not_prose, "");
  const auto title = found.names.empty() ? "" : found.names.front();
  auto summary = first_sentence(opening);
  if (summary.empty() && !title.empty())
    summary = join({found.names.begin() + 1, found.names.end()}, ", ");
  found.purpose =
      title.empty() || summary.empty() ? title + summary : format("{}: {}", title, summary);
  return found;
}

}  // namespace

bool has_known_language(const fs::path& path) {
  return language_of(path) != nullptr;
}

outline outline_of(const fs::path& path, std::string_view content) {
  const auto source = valid_utf8(replace_all(without_bom(content), "\r\n", "\n"));
  const auto* rules = language_of(path);
  const bool has_slashes = trim(source).starts_with("//") || trim(source).starts_with("/*");
  const auto style = rules != nullptr ? rules->style : has_slashes ? syntax::c : syntax::hash;
  if (style == syntax::prose)
    return outline_of_prose(source);
  const auto parts = separate_comments(source, style);
  outline found{.purpose = leading_purpose(parts, path)};
  for (const auto& each : parts.comments)
    if (!each.text.starts_with("namespace"))  // C++ closes one with its name
      found.text += each.text;
  if (rules != nullptr)
    read_names(*rules, style == syntax::outermost ? outermost_level(parts.code) : parts.code,
               found);
  if (style == syntax::outermost || (rules != nullptr && rules->title == "java"))
    std::erase(found.exports, "main");
  if (found.entry_points.empty() && (path.filename() == "__main__.py" ||
                                     (source.starts_with("#!") && !source.starts_with("#!["))))
    found.entry_points.emplace_back("main");
  return found;
}

std::vector<document_section> sections_of(std::string_view document) {
  std::vector<document_section> sections{{{}, document.substr(0, 0)}};
  for (const auto& [line, kind, is_unclosed] : text::markdown_lines(document)) {
    if (kind == text::line_kind::prose && line.starts_with('#'))
      sections.push_back({trim(line, "# "), line.substr(line.size())});
    else
      sections.back().text = {sections.back().text.begin(), line.end()};
  }
  return sections;
}

std::optional<std::string> read_source(const fs::path& file) {
  std::error_code missing;
  const auto stamp = storage::stamp_of(file);
  if (!stamp || fs::is_symlink(file, missing))
    return std::nullopt;
  std::string content(std::min<std::uint64_t>(stamp->size, most_source_bytes), '\0');
  std::ifstream stream{file, std::ios::binary};
  if (!stream.read(content.data(), std::ssize(content)) || content.find('\0') != std::string::npos)
    return std::nullopt;
  return content;
}

}  // namespace gitmem::code_history
