#include "frontends/invocation/output.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "messages/base/names.hpp"

namespace gitmem::inline invocation {
namespace {

/// In the order of `style`.
constexpr auto colour_codes = names("0", "1", "2", "32", "33", "31", "36");
constexpr std::string_view clear_line = "\r\x1b[K";
constexpr std::size_t longest_status = 78;

void put(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

}  // namespace

output::output()
    : terminal_{::isatty(STDOUT_FILENO) == 1}, colour_{terminal_ && !is_set("NO_COLOR")} {}

std::string output::paint(const cell& part) const {
  auto text = printable(redact_(part.text));
  if (!colour_ || part.look == style::plain)
    return text;
  return format("\x1b[{}m{}\x1b[0m", colour_codes.at(static_cast<std::size_t>(part.look)), text);
}

void output::line(std::string_view text, style look) const {
  put(stdout, paint({text, look}) + '\n');
}

void output::cells(const row& parts, std::string_view separator) const {
  strings painted;
  for (const auto& part : parts)
    painted.push_back(paint(part));
  put(stdout, join(painted, separator) + '\n');
}

void output::table(const strings& heading, const std::vector<row>& rows) const {
  std::vector<row> all(heading.empty() ? 0 : 1);
  for (const auto& title : heading)
    all.front().emplace_back(title, style::bold);
  all.insert(all.end(), rows.begin(), rows.end());
  std::vector<std::size_t> widths;
  for (const auto& each : all) {
    widths.resize(std::max(widths.size(), each.size()));
    for (std::size_t n = 0; n < each.size(); ++n)
      widths[n] = std::max(widths[n], count_characters(each[n].text));
  }
  for (auto& each : all) {
    for (std::size_t n = 0; n + 1 < each.size(); ++n)
      each[n].text.append(widths[n] + 1 - count_characters(each[n].text), ' ');
    cells(each);
  }
}

void output::print(const json& value) const {
  const auto clean = redact_.within(value);
  put(stdout, (terminal_ ? printable(clean.pretty()) : clean.dump()) + '\n');
}

void output::note(std::string_view text) const {
  std::fflush(stdout);
  status("");
  put(stderr, printable(redact_(text)) + '\n');
}

void output::status(std::string_view text) const {
  if (terminal_ && ::isatty(STDERR_FILENO) == 1)
    put(stderr, format("{}{}", clear_line, shorten(one_line(text), longest_status)));
}

void output::diff(std::string_view patch) const {
  for (const auto each : lines_of(patch))
    line(each, each.starts_with('+')   ? style::green
               : each.starts_with('-') ? style::red
                                       : style::plain);
}

bool output::can_ask() const {
  return terminal_ && ::isatty(STDIN_FILENO) == 1;
}

bool output::ask(std::string_view question) const {
  if (!can_ask())
    return false;
  put(stdout, printable(question) + " [y/N] ");
  std::fflush(stdout);
  std::array<char, 64> typed{};
  return std::fgets(typed.data(), typed.size(), stdin) != nullptr &&
         contains(strings{"y", "yes"}, lower(trim(typed.data())));
}

}  // namespace gitmem::inline invocation
