#include "pipeline/shell/output.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/names.hpp"

namespace gitmem::shell {
namespace {

constexpr std::size_t most_error_lines = 3;
constexpr std::size_t longest_line = 400;
constexpr std::size_t bytes_read_at_each_end = 16 * 1024;
constexpr std::size_t most_signature_words = 12;
constexpr std::size_t fewest_signature_words = 2;
constexpr std::size_t fewest_words_of_a_tail = 4;

bool is_letter(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) || static_cast<unsigned char>(c) >= 0x80;
}

/// Errors stand near the start or the end, so the middle of a long output is not read.
strings plain_lines(std::string_view output) {
  const auto head = head_bytes(output, bytes_read_at_each_end);
  strings lines;
  for (const auto part : {head, tail_bytes(output.substr(head.size()), bytes_read_at_each_end)})
    for (const auto line : split(part, "\r\n"))
      if (auto plain = one_line(head_bytes(line, longest_line)); !plain.empty())
        lines.push_back(std::move(plain));
  return lines;
}

bool is_boilerplate(std::string_view lowered) {
  static const auto starts = config::embedded_lines("shell/boilerplate.txt");
  return std::ranges::any_of(starts, [&](std::string_view start) {
    return lowered.starts_with(start) &&
           (lowered.size() == start.size() || !is_letter(start.back()) ||
            !is_letter(lowered[start.size()]));
  });
}

bool names_an_error(std::string_view lowered) {
  static const auto words = config::embedded_lines("shell/error-words.txt");
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(lowered, word); });
}

/// "3 failed" or "1 error", as test runners and linters sum up.
bool counts_failures(std::string_view line) {
  const auto words = split(line, " ,;:|()=.");
  for (std::size_t n = 1; n < words.size(); ++n) {
    const auto count = words[n - 1];
    if (!count.starts_with('0') && trim(count, "0123456789").empty() &&
        contains(names("failed", "failing", "fail", "failure", "failures", "errors"), words[n]))
      return true;
  }
  return false;
}

/// The words that stay the same from run to run.
strings lasting_words(std::string_view line) {
  strings words;
  for (const auto token : split(line, " ")) {
    if (token.find_first_of("/\\") != std::string_view::npos)
      continue;
    for (const auto piece : split(token, "\"'`()[]{}<>,;:!?*=|"))
      if (const auto word = trim(piece, ".-"); !word.empty() && !std::isdigit(word.front() & 0xFF))
        words.push_back(lower(word));
  }
  keep_first(words, most_signature_words);
  return words;
}

/// Which shell complained, and about which line of its script, tells nothing of the error.
std::string_view without_shell_prefix(std::string_view line) {
  const auto first = line.substr(0, line.find(':'));
  if (first.size() == line.size() ||
      !contains(names("(eval)", "zsh", "bash", "sh"), first.substr(first.rfind('/') + 1)))
    return line;
  const auto rest = trim(line.substr(first.size() + 1));
  const auto place = rest.substr(0, rest.find(':'));
  const bool is_line_number = place.size() < rest.size() && trim(place, "line 0123456789").empty();
  return is_line_number ? trim(rest.substr(place.size() + 1)) : rest;
}

std::string avoidable_among(const strings& lines) {
  static const auto marks = config::embedded_lines("shell/avoidable.txt");
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const auto lowered = lower(lines[n]);
    if (std::ranges::none_of(marks, [&](std::string_view mark) {
          return mark.ends_with('$') ? lowered.ends_with(mark.substr(0, mark.size() - 1))
                                     : contains(lowered, mark);
        }))
      continue;
    const bool goes_on = lines[n].ends_with(':') && n + 1 < lines.size();
    return std::string{without_shell_prefix(lines[n])} + (goes_on ? ' ' + lines[n + 1] : "");
  }
  return "";
}

}  // namespace

std::string avoidable_error(std::string_view output) {
  return avoidable_among(plain_lines(output));
}

std::string distinct_error(std::string_view output) {
  static const RE2 diagnosis{
      R"((?i)(?:(?:error|exception|fatal|panic)\b[^:\s]*(?: \w+)?|\.\w+:\d+:\d+): +(.+))"};
  constexpr std::size_t fewest_words = 4;
  if (auto line = avoidable_error(output); !line.empty())
    return line;
  for (auto& line : error_lines(output))
    if (std::string message; RE2::PartialMatch(line, diagnosis, &message) &&
                             !counts_failures(line) &&
                             (lasting_words(message).size() >= fewest_words ||
                              message.find_first_of("'\"`") != std::string::npos))
      return std::move(line);
  return "";
}

std::string key_of_error(std::string_view line) {
  std::string words{line};
  std::erase_if(words, [](unsigned char c) { return std::isdigit(c) != 0; });
  return hex_hash(words);
}

std::string signature_of(std::string_view line) {
  return join(lasting_words(line), " ");
}

std::string exact_signature_of(std::string_view line) {
  return '#' + hex_hash(line);
}

std::string signature_of_kind(std::string_view line) {
  return signature_of(line.substr(0, line.find(": "))) + ':';
}

bool shows_failure(std::string_view output) {
  static const auto marks = config::embedded_lines("shell/failures.txt");
  return std::ranges::any_of(plain_lines(output), [](std::string_view line) {
    return counts_failures(line) || std::ranges::any_of(marks, [&](std::string_view mark) {
             return mark.starts_with('^') ? line.starts_with(mark.substr(1)) : contains(line, mark);
           });
  });
}

strings error_lines(std::string_view output) {
  strings marked;
  strings others;
  for (const auto& line : plain_lines(output)) {
    const auto lowered = lower(line);
    if (is_boilerplate(lowered) || lasting_words(line).size() < fewest_signature_words)
      continue;
    if (names_an_error(lowered))
      add_once(marked, line);
    else if (others.empty())
      others.push_back(line);
    if (marked.size() == most_error_lines)
      break;
  }
  // "Runtime Error" above the line with the cause is only a heading.
  std::ranges::stable_partition(
      marked, [](const auto& line) { return lasting_words(line).size() > fewest_signature_words; });
  return marked.empty() ? others : marked;
}

strings error_signatures(std::string_view output) {
  strings signatures;
  for (const auto& line : error_lines(output)) {
    const auto words = lasting_words(line);
    if (signatures.empty() || words.size() > fewest_signature_words)
      add_once(signatures, join(words, " "));
    // Tools put different prefixes in front of one message.
    if (const auto colon = line.rfind(": "); colon != std::string::npos)
      if (const auto tail = lasting_words(line.substr(colon));
          tail.size() >= fewest_words_of_a_tail)
        add_once(signatures, join(tail, " "));
  }
  if (const auto line = avoidable_error(output); !line.empty()) {
    add_once(signatures, signature_of(line));
    add_once(signatures, exact_signature_of(line));
    // Quoting helps an option or a name with brackets, and would break a pattern that was meant.
    if (contains(line, ": -") || line.find_first_of("[?") != std::string::npos)
      add_once(signatures, signature_of_kind(line));
  }
  return signatures;
}

std::vector<shown_commit> commits_shown_in(std::string_view output) {
  static const RE2 confirmation{R"((?m)^\[([^\]\s]+)[^\]\n]* ([0-9a-f]{7,})\] (.*))"};
  std::vector<shown_commit> found;
  re2::StringPiece rest{output};
  for (shown_commit next;
       RE2::FindAndConsume(&rest, confirmation, &next.branch, &next.hash, &next.subject);)
    found.push_back(next);
  return found;
}

}  // namespace gitmem::shell
