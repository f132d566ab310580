#include "pipeline/capture/typed_text.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

/// Programs name their elements like `environment_context`; HTML has few such names.
constexpr std::string_view element_name = "[A-Za-z]+(?:[_-][A-Za-z]+)+";

bool has_stock_opening(std::string_view text) {
  static const auto openings = config::embedded_lines("capture/not_typed.txt");
  return std::ranges::any_of(openings,
                             [&](auto opening) { return text.starts_with(trim(opening, "\\")); });
}

bool has_program_mark(std::string_view text) {
  static const RE2 marks{[] {
    const auto lines = config::embedded_lines("capture/program_marks.txt");
    return format("(?m){}", join({lines.begin(), lines.end()}, "|"));
  }()};
  return RE2::PartialMatch(text, marks);
}

/// The length of a program's element at the start of the text, or 0.
std::size_t leading_element(std::string_view text) {
  static const RE2 opening{format(R"(^<({})[\s>])", element_name)};
  std::string tag;
  if (!RE2::PartialMatch(text, opening, &tag))
    return 0;
  const auto closing = format("</{}>", tag);
  const auto start = text.find(closing);
  if (start == std::string_view::npos)
    return 0;
  const auto end = start + closing.size();
  // A sentence may begin with a web component, whose name has a dash.
  const bool starts_sentence = !contains(tag, "_") && text.substr(end).starts_with(' ');
  return starts_sentence ? 0 : end;
}

/// The same at its end, where the element must begin a line.
std::size_t trailing_element(std::string_view text) {
  static const RE2 closing{format("</({})>", element_name)};
  std::string tag;
  if (!text.ends_with('>') ||
      !RE2::FullMatch(text.substr(std::min(text.rfind('<'), text.size())), closing, &tag))
    return 0;
  const auto start = text.rfind("\n<" + tag);
  return start == std::string_view::npos ? 0 : text.size() - start;
}

/// Some programs wrap the typed words, and leave their own bare.
std::optional<std::string_view> wrapped_request(std::string_view text) {
  static const re2::LazyRE2 opening{
      R"((?im)(?:^|>)<(user[_-](?:query|request|message|prompt|input))>)"};
  std::string tag;
  if (!RE2::PartialMatch(text, *opening, &tag))
    return std::nullopt;
  const auto closing = format("</{}>", tag);
  if (text.starts_with('<') ? !contains(text, closing) : !text.ends_with(closing))
    return std::nullopt;
  return trim(between(text, format("<{}>", tag), closing));
}

/// Plugins put a paragraph under a label such as `[search-mode]` above a rule.
std::size_t leading_preamble(std::string_view text) {
  static const re2::LazyRE2 preamble{R"((?s)^((?:\[[a-z]+-mode\]\n.*?\n)?---\n\n))"};
  re2::StringPiece found;
  return RE2::PartialMatch(text, *preamble, &found) ? found.size() : 0;
}

}  // namespace

std::string without_reminders(std::string text) {
  return without_spans(without_spans(std::move(text), "<system-reminder>", "</system-reminder>"),
                       "<hook_context>", "</hook_context>");
}

std::string typed_words(std::string_view message) {
  const auto whole = without_own_blocks(without_reminders(std::string{message}));
  auto text = trim(whole);
  if (has_program_mark(text) || has_stock_opening(text))
    return "";
  text = wrapped_request(text).value_or(text);
  while (!has_stock_opening(text)) {
    if (const auto length = std::max(leading_element(text), leading_preamble(text)))
      text = trim(text.substr(length));
    else if (const auto end = trailing_element(text))
      text = trim(text.substr(0, text.size() - end));
    else
      return std::string{text};
  }
  return "";
}

std::optional<std::string_view> plan_in(std::string_view message) {
  for (const auto opening : names("Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:"))
    if (trim(message).starts_with(opening))
      return trim(trim(message).substr(opening.size()));
  return std::nullopt;
}

std::optional<std::string_view> slash_arguments(std::string_view text) {
  static const re2::LazyRE2 command{R"(^(/[\w:-]+)(?:\s|$))"};
  re2::StringPiece name;
  if (!RE2::PartialMatch(text, *command, &name))
    return std::nullopt;
  return trim(text.substr(name.size()));
}

}  // namespace gitmem::capture
