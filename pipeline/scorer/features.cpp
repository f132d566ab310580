#include "pipeline/scorer/features.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::scorer {
namespace {

constexpr std::size_t most_bytes = 600;
constexpr std::size_t stem_bytes = 4;
constexpr std::size_t ending_bytes = 3;
/// The words of a longer text count less each, so that length alone makes no score certain.
constexpr double words_at_full_value = 6;

bool has(std::string_view word, int (*test)(int)) {
  return std::ranges::any_of(word, [&](unsigned char c) { return c < 0x80 && test(c) != 0; });
}

/// Names and values differ from project to project, and only their kind tells anything.
std::string_view shape_of(std::string_view word) {
  if (word.starts_with('`') || word.ends_with('`') || word.starts_with("--"))
    return "<code>";
  if (contains(word, "://"))
    return "<url>";
  if (word.starts_with('@') || contains(word, "/"))
    return "<path>";
  if (has(word, std::isdigit))
    return has(word, std::isalpha) ? "<value>" : "<number>";
  if (word.find_first_of("._=") != std::string_view::npos ||
      (has(word, std::islower) && has(word.substr(1), std::isupper)))
    return "<name>";
  return {};
}

strings tokens_of(std::string_view text) {
  strings tokens;
  for (const auto typed : split(text)) {
    const auto word = trim(typed, ",;:.!?()[]\"'*");
    if (text::has_no_spaces(word)) {
      storage::visit_tokens(word,
                            [&](const storage::token& each) { tokens.emplace_back(each.term); });
    } else if (const auto shape = word.empty() ? "" : shape_of(word); !shape.empty()) {
      tokens.emplace_back(shape);
    } else if (!word.empty()) {
      if (!tokens.empty() && word != "I" && has(word.substr(0, 1), std::isupper))
        tokens.emplace_back("<capital>");
      tokens.push_back(replace_all(lower(word), "'", ""));
    }
    if (contains(",;:", typed.substr(typed.size() - 1)))
      tokens.emplace_back(typed.substr(typed.size() - 1));
  }
  return tokens;
}

/// The small words and the punctuation, with a blank for each run of other words. It is the same
/// for sentences of one form, whatever they are about.
strings frame_of(const strings& tokens) {
  strings frame{"^"};
  for (const auto& token : tokens)
    if (token.size() == 1 || text::is_stop_word(token))
      frame.push_back(token);
    else if (const auto* blank = token.starts_with('<') ? "<>" : "_"; frame.back() != blank)
      frame.emplace_back(blank);
  frame.emplace_back("$");
  return frame;
}

}  // namespace

std::vector<feature> features_of(std::string_view text, const context& around) {
  const auto tokens = tokens_of(head_bytes(text, most_bytes));
  std::vector<feature> features;
  float value = 1;
  const auto add = [&](std::string_view kind, std::string_view one = {},
                       std::string_view two = {}) {
    const auto hash = stable_hash(std::string{kind}.append(one).append(" ").append(two));
    features.push_back({static_cast<std::uint32_t>((hash ^ (hash >> 32)) % bucket_count), value});
  };
  add("bias");
  add("length:", std::to_string(std::bit_width(tokens.size() * tokens.size())));
  const std::array signs{std::pair{"opens", around.opens_session},
                         std::pair{"long", around.in_long_message},
                         std::pair{"listed", around.listed},
                         std::pair{"interrupts", around.interrupts},
                         std::pair{"written", around.written_down},
                         std::pair{"asks", text.ends_with('?') || text.ends_with("？")}};
  for (const auto& [sign, holds] : signs)
    if (holds)
      add(sign);
  if (tokens.empty())
    return features;
  add("first:", tokens.front());
  add("start:", tokens.front(), tokens.size() > 1 ? tokens[1] : "");
  add("last:", tokens.back());

  const auto count = static_cast<double>(tokens.size());
  value = static_cast<float>(std::sqrt(words_at_full_value / std::max(count, words_at_full_value)));
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    add("word:", tokens[n]);
    if (tokens[n].size() > stem_bytes && !tokens[n].starts_with('<')) {
      add("stem:", head_bytes(tokens[n], stem_bytes));
      add("ending:", tail_bytes(tokens[n], ending_bytes));
    }
    if (n > 0)
      add("pair:", tokens[n - 1], tokens[n]);
  }
  const auto frame = frame_of(tokens);
  for (std::size_t n = 1; n < frame.size(); ++n) {
    add("frame:", frame[n - 1], frame[n]);
    if (n > 1)
      add("frame:" + frame[n - 2] + ' ', frame[n - 1], frame[n]);
  }
  return features;
}

}  // namespace gitmem::scorer
