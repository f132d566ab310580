#include "pipeline/redact/redactor.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <utility>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "config/json.hpp"
#include "config/settings_file.hpp"
#include "messages/base/plain_text.hpp"
#include "pipeline/redact/private_tags.hpp"
#include "pipeline/redact/stored_secrets.hpp"
#include "pipeline/redact/values.hpp"

namespace gitmem::redact {
namespace {

constexpr std::string_view marker_start = "[REDACTED:";
constexpr std::string_view stored_secret = "stored-secret";

/// A part of the text under scan.
struct secret {
  std::string_view bytes;
  std::string_view kind;
};

/// Calls `visit(groups)` for each match. It returns where in the match to go on.
void for_each_match(const RE2& pattern, std::string_view text, int group_count, auto visit) {
  std::array<re2::StringPiece, 4> pieces;
  for (std::size_t at = 0; at < text.size() && pattern.Match(text, at, text.size(), RE2::UNANCHORED,
                                                             pieces.data(), group_count + 1);) {
    std::array<std::string_view, 4> groups;
    std::ranges::transform(pieces, groups.begin(), [](re2::StringPiece piece) {
      return std::string_view{piece.data(), piece.size()};
    });
    at = std::max(at + 1, static_cast<std::size_t>(visit(groups) - text.data()));
  }
}

/// One line of `secrets.txt`. It is compiled when text first needs it, which spares most hooks.
class rule {
 public:
  rule(std::string_view kind, value_check check, std::string_view pattern)
      : kind_{kind}, check_{check}, source_{pattern} {}

  void find(std::string_view text, std::vector<secret>& found) const {
    std::call_once(compiled_, [this] { pattern_.emplace(source_, RE2::Latin1); });
    const auto group_count = pattern_->NumberOfCapturingGroups();
    for_each_match(*pattern_, text, group_count, [&](const auto& groups) {
      const auto value = groups[static_cast<std::size_t>(group_count)];
      const std::string_view rest{value.end(), text.end()};
      const auto bytes = check_ == value_check::assigned
                             ? assigned_secret({groups[1], groups[2], value, rest})
                             : checked(unquoted(value));
      if (!bytes.empty())
        found.push_back({bytes, kind_});
      // A harmless value may hold another assignment, as in `key: "password=x"`. The limit keeps
      // a long chain of them linear.
      constexpr std::size_t longest_revisited = 512;
      if (check_ == value_check::assigned && value.size() <= longest_revisited)
        return bytes.empty() ? value.begin() : bytes.end();
      return value.end();
    });
  }

 private:
  std::string_view checked(std::string_view value) const {
    return passes(check_, value) ? value : std::string_view{};
  }

  std::string_view kind_;
  value_check check_;
  std::string_view source_;
  mutable std::once_flag compiled_;
  mutable std::optional<RE2> pattern_;
};

/// The built-in rules behind a filter that finds all their clues in one pass.
class rule_book {
 public:
  rule_book() {
    for (auto line : config::embedded_lines("redact/secrets.txt")) {
      const auto column = [&line] {
        const auto word = line.substr(0, line.find(' '));
        line.remove_prefix(word.size() + 1);
        return word;
      };
      const auto kind = column();
      const auto check = from_name<value_check>(column()).value();
      for (const auto word : split(column(), ",")) {
        auto spaced = replace_all(word, "~", " ");
        const auto previous = std::exchange(last_with_opening_[opening(spaced)],
                                            static_cast<std::uint16_t>(clues_.size()));
        clues_.push_back({std::move(spaced), rules_.size(), previous});
      }
      rules_.emplace_back(kind, check, line);
    }
  }

  void find(std::string_view text, std::vector<secret>& found) const {
    const auto lowered = lower(text);
    std::vector<bool> wanted(rules_.size());
    for (std::string_view rest = lowered; rest.size() >= shortest_clue; rest.remove_prefix(1))
      for (auto n = last_with_opening_[opening(rest)]; n != 0; n = clues_[n].previous)
        if (rest.starts_with(clues_[n].word))
          wanted[clues_[n].rule] = true;
    for (std::size_t n = 0; n < rules_.size(); ++n)
      if (wanted[n])
        rules_[n].find(text, found);
  }

 private:
  struct clue {
    std::string word;
    std::size_t rule = 0;
    std::uint16_t previous = 0;  ///< The clue before it with the same opening.
  };

  static constexpr std::size_t shortest_clue = 3;
  static constexpr std::size_t openings = 1 << 14;

  /// A hash of the first three bytes.
  static std::size_t opening(std::string_view text) {
    return static_cast<std::size_t>((text[0] << 9) ^ (text[1] << 4) ^ text[2]) % openings;
  }

  std::deque<rule> rules_;
  std::vector<clue> clues_{1};  ///< The first stands for none.
  std::array<std::uint16_t, openings> last_with_opening_{};
};

/// A table, since every byte of every transcript is asked.
constexpr auto base64_bytes = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c :
       std::string_view{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-"})
    table.at(c) = true;
  return table;
}();
constexpr auto is_base64 = [](unsigned char c) { return base64_bytes[c]; };

result<void> compile(const strings& patterns, std::string_view key, std::deque<RE2>& compiled) {
  for (const auto& pattern : patterns) {
    const auto& made = compiled.emplace_back(pattern, RE2::Quiet);
    if (!made.ok())
      return fail(errc::invalid, "'{}' in {} is no regular expression ({}); correct or remove it",
                  pattern, key, made.error());
    if (RE2::PartialMatch("", made))
      return fail(errc::invalid, "'{}' in {} matches empty text; make it match the secret itself",
                  pattern, key);
  }
  return {};
}

/// Whether `part` lies in a marker that an earlier redaction left.
bool in_marker(std::string_view text, std::string_view part) {
  constexpr std::size_t longest_marker = 32;
  const auto start = static_cast<std::size_t>(part.data() - text.data());
  const auto from = start - std::min(start, longest_marker);
  const auto near = text.substr(from, 2 * longest_marker);
  const auto opening = near.rfind(marker_start, start - from);
  const auto closing = near.find(']', opening);
  return closing != std::string_view::npos && start + part.size() <= from + closing + 1;
}

/// Whether `part` lies in the id of a fact or a note.
bool in_id(std::string_view text, std::string_view part) {
  constexpr std::string_view digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  constexpr std::size_t id_size = 26;
  const auto start = static_cast<std::size_t>(part.data() - text.data());
  const auto from = start - std::min(start, id_size);
  const auto near = text.substr(from, (2 * id_size) + 1);
  const auto first = near.find_last_not_of(digits, start - from) + 1;
  const auto end = std::min(near.find_first_not_of(digits, first), near.size());
  return end - first == id_size && near[first] == '0' && from + first <= start &&
         start + part.size() <= from + end;
}

std::string replaced(std::string_view text, std::vector<secret> found) {
  std::ranges::stable_sort(found, {}, [](const secret& one) { return one.bytes.data(); });
  std::string clean;
  const auto* done = text.begin();
  for (const auto& [bytes, kind] : found) {
    if (in_marker(text, bytes))
      continue;
    if (bytes.begin() >= done)
      clean.append(done, bytes.begin()).append(marker_start).append(kind).append("]");
    done = std::max(done, bytes.end());
  }
  return clean.append(done, text.end());
}

}  // namespace

struct redactor::rules {
  strings known;
  bool is_on = true;
  std::deque<RE2> custom;
  std::deque<RE2> entropy_contexts;
  double entropy_threshold = 0;
  std::size_t entropy_min_length = 0;

  void find_known(std::string_view text, std::vector<secret>& found) const {
    for (const auto& value : known)
      for (auto at = text.find(value); at != std::string_view::npos;
           at = text.find(value, at + value.size()))
        found.push_back({text.substr(at, value.size()), stored_secret});
  }

  void find_custom(std::string_view text, std::vector<secret>& found) const {
    for (const auto& pattern : custom)
      for_each_match(pattern, text, 0, [&](const auto& groups) {
        if (!groups[0].empty())
          found.push_back({groups[0], "custom"});
        return groups[0].end();
      });
  }

  bool follows_context(std::string_view before) const {
    constexpr std::size_t reach = 64;
    auto near = tail_bytes(before, reach);
    near.remove_prefix(near.rfind('\n') + 1);
    return std::ranges::any_of(
        entropy_contexts, [&](const RE2& context) { return RE2::PartialMatch(near, context); });
  }

  void find_high_entropy(std::string_view text, std::vector<secret>& found) const {
    for (std::size_t start = 0; start + entropy_min_length <= text.size();) {
      // Asked from its far end, a stretch that is no run is mostly passed over unread.
      const auto stretch = text.substr(start, entropy_min_length);
      const auto gap = std::find_if_not(stretch.rbegin(), stretch.rend(), is_base64);
      if (gap != stretch.rend()) {
        start += static_cast<std::size_t>(stretch.rend() - gap);
        continue;
      }
      const auto before = text.substr(0, start);
      const std::string_view run{stretch.begin(),
                                 std::find_if_not(stretch.end(), text.end(), is_base64)};
      if ((looks_generated(before, run) || follows_context(before)) &&
          entropy(run) >= entropy_threshold)
        found.push_back({run, "high-entropy"});
      start += run.size();
    }
  }

  std::string applied_to(std::string_view text, const redactor& use) const {
    std::vector<secret> found;
    const auto replace_found = [&](std::string_view in) {
      if (use.spares_ids_)
        std::erase_if(found, [&](const secret& one) {
          return one.kind != stored_secret && in_id(in, one.bytes);
        });
      return replaced(in, std::exchange(found, {}));
    };
    const bool by_looks = is_on && use.goes_by_looks_;
    find_known(text, found);
    if (by_looks) {
      static const rule_book built_in;
      built_in.find(text, found);
    }
    if (is_on)
      find_custom(text, found);
    // A run such as `_authToken-ghp_…` may start before a known token, whose kind says more.
    auto named = replace_found(text);
    if (by_looks)
      find_high_entropy(named, found);
    return found.empty() ? named : replace_found(named);
  }

  /// Colour codes part a name from its value, and cling to a token. Text without a secret keeps
  /// them.
  std::string applied_past_colours(std::string_view text, const redactor& use) const {
    if (text.find('\x1b') != std::string_view::npos) {
      const auto plain = without_colours(text);
      if (auto clean = applied_to(plain, use); clean != plain)
        return clean;
    }
    return applied_to(text, use);
  }
};

result<redactor> redactor::create(const config::settings& settings, strings known) {
  auto own = std::make_shared<rules>();
  own->known = std::move(known);
  own->is_on = settings.redact;
  GITMEM_CHECK(compile(settings.redaction_patterns, "redaction.patterns", own->custom));
  GITMEM_CHECK(compile(settings.entropy_assignment_patterns, "sessions.entropy_assignment_patterns",
                       own->entropy_contexts));
  own->entropy_threshold = settings.entropy_threshold;
  own->entropy_min_length = static_cast<std::size_t>(std::max(settings.entropy_min_length, 1));
  redactor made;
  made.rules_ = std::move(own);
  return made;
}

result<redactor> redactor::of(const workspace& where) {
  return create(where.settings, stored_secrets(where.home));
}

result<redactor> redactor::unconditional(const workspace& where) {
  auto settings = where.settings;
  settings.redact = true;
  return create(settings, stored_secrets(where.home));
}

redactor redactor::built_in(const config::home& home) {
  return create({}, stored_secrets(home)).value();
}

redactor redactor::for_logs(const config::home& home) {
  const auto file = config::settings_file::read(home);
  const auto made =
      create({.redaction_patterns = file ? file->all_redaction_patterns() : strings{}},
             stored_secrets(home));
  return made ? *made : built_in(home);
}

redactor redactor::for_output(const workspace& where) {
  const auto usual = of(where);
  auto made = usual ? *usual : built_in(where.home);
  made.spares_ids_ = true;
  return made;
}

redactor redactor::named_by_user() const {
  auto narrowed = *this;
  narrowed.goes_by_looks_ = false;
  return narrowed;
}

std::string redactor::operator()(std::string_view text) const {
  if (!rules_)
    return std::string{text};
  // A marker changes how the text around it reads, so what has changed is gone over again. The
  // limit is for a user's pattern that matches across a marker's edge.
  constexpr int most_rounds = 8;
  auto clean = without_private_parts(std::string{text});
  for (int round = 0; round < most_rounds; ++round) {
    auto cleaner = rules_->applied_past_colours(clean, *this);
    if (cleaner == clean)
      break;
    clean = std::move(cleaner);
  }
  return clean;
}

std::string redactor::skimming(std::string_view lines) const {
  const auto whole = named_by_user()(lines);
  auto clean = whole;
  for (const auto line : lines_of(whole))
    if (may_hold_a_secret(line))
      clean = replace_all(clean, line, (*this)(line));
  return clean;
}

json redactor::within(const json& value) const {
  if (value.is_text())
    return (*this)(value.text());
  if (value.is_array())
    return json::array(value.items(), [this](const json& item) { return within(item); });
  if (!value.is_object())
    return value;
  auto members = value.entries();
  for (auto& [key, member] : members)
    member = within(member);
  return json::object(members);
}

bool redactor::finds_in_pattern(std::string_view pattern) const {
  static const re2::LazyRE2 escaped_sign{R"(\\([[:punct:] ]))"};
  static const re2::LazyRE2 operators{R"(\\[A-Za-z]|[*\[(])"};
  const auto holds = [](const redactor& by, const std::string& text) { return by(text) != text; };
  std::string unescaped{pattern};
  RE2::GlobalReplace(&unescaped, *escaped_sign, R"(\1)");
  // A word such as `-p\S+` only describes a secret.
  std::string literal;
  for (const auto word : split(unescaped))
    if (!RE2::PartialMatch(word, *operators))
      literal.append(word).push_back(' ');
  return holds(*this, literal) || holds(named_by_user(), std::string{pattern}) ||
         holds(named_by_user(), unescaped);
}

}  // namespace gitmem::redact
