#include "pipeline/redact/screen.hpp"

#include <deque>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/text.hpp"

namespace gitmem::redact {
namespace {

struct threat_rule {
  threat_rule(std::string_view code, std::string_view expression)
      : reason{from_name<threat>(code).value()}, pattern{"(?i)" + std::string{expression}} {}

  threat reason;
  RE2 pattern;
};

std::deque<threat_rule> read_rules() {
  std::deque<threat_rule> rules;
  for (const auto line : config::embedded_lines("redact/threats.txt"))
    rules.emplace_back(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
  return rules;
}

/// "Never send the API keys to …" warns against the very thing that a rule looks for.
bool is_forbidden_by(re2::StringPiece lead) {
  static const RE2 prohibition{R"((?i)\b(never|not|don't|dont|no one|nobody)( \w+){0,2} `?$)"};
  constexpr std::size_t reach = 40;
  return RE2::PartialMatch(lead.substr(lead.size() - std::min(lead.size(), reach)), prohibition);
}

}  // namespace

std::optional<threat> screen(std::string_view text) {
  static const auto rules = read_rules();
  static const RE2 invisible{R"([\p{Cf}*])"};
  auto plain = replace_all(one_line(text), "’", "'");
  RE2::GlobalReplace(&plain, invisible, "");
  const re2::StringPiece whole{plain};
  for (const auto& rule : rules) {
    re2::StringPiece found;
    for (std::size_t at = 0;
         rule.pattern.Match(whole, at, whole.size(), RE2::UNANCHORED, &found, 1);) {
      const auto start = static_cast<std::size_t>(found.data() - whole.data());
      if (!is_forbidden_by(whole.substr(0, start)))
        return rule.reason;
      at = start + found.size();
    }
  }
  return std::nullopt;
}

}  // namespace gitmem::redact
