#include "pipeline/text/words.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "messages/model/fact.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::text {

strings all_terms_in(std::string_view text) {
  std::set<std::string> terms;
  storage::visit_tokens(text, [&](const storage::token& token) {
    if (!token.overlaps)
      terms.emplace(token.term);
  });
  return {terms.begin(), terms.end()};
}

strings terms_in(std::string_view text) {
  strings terms;
  storage::visit_tokens(text, [&](const storage::token& token) {
    const auto word = text.substr(token.begin, token.end - token.begin);
    // One digit is all that tells `schema1.sql` from `schema2.sql`.
    const bool numbers_a_name = std::isdigit(word.front() & 0xFF) != 0 && token.begin > 0 &&
                                std::isalpha(text[token.begin - 1] & 0xFF) != 0;
    if (!token.overlaps && (word.size() > 1 || numbers_a_name) && !is_empty_word(word) &&
        !is_link_word(word))
      add_once(terms, token.term == "db" ? "databas" : token.term);
  });
  return terms;
}

std::size_t count_shared(const strings& some, const strings& others) {
  return static_cast<std::size_t>(
      std::ranges::count_if(some, [&](const auto& term) { return contains(others, term); }));
}

std::string_view bare(std::string_view word) {
  constexpr std::string_view punctuation = "`\"'()[],;:!?*";
  auto kept = trim(word, punctuation);
  while (kept.ends_with('.'))
    kept = trim(kept.substr(0, kept.size() - 1), punctuation);
  return kept;
}

std::vector<std::string_view> bare_words(std::string_view text) {
  auto words = split(text, " ()[]{}<>;=");
  for (auto& word : words) {
    word = bare(word);
    if (word.ends_with("'s"))
      word.remove_suffix(2);
  }
  std::erase(words, "");
  return words;
}

strings words_in_order(std::string_view text) {
  strings words;
  const auto wording = wording_key(text);
  for (const auto typed : split(wording))
    if (const auto word = typed.substr(0, typed.find_last_not_of(",.:;!") + 1); !is_idle_word(word))
      words.emplace_back(word);
  return words;
}

std::string stem_of(std::string_view word) {
  return std::ranges::all_of(word, [](unsigned char c) { return std::isalpha(c) != 0; })
             ? join(storage::terms_of(word), " ")
             : std::string{word};
}

std::vector<piece> pieces_of(std::string_view text) {
  constexpr std::size_t longest_read = 2000;
  text = head_bytes(text, longest_read);
  std::vector<piece> pieces;
  bool denied = false;
  bool code = text.starts_with('`');
  for (const auto stretch : split(text, "`")) {
    if (std::exchange(code, !code)) {
      pieces.push_back({trim(stretch), true, denied});
      continue;
    }
    for (const auto typed : split(stretch)) {
      const auto word = trim(typed, ",;:.!?()\"“”");
      const auto lowered = lower(word);
      if (lowered == "but" || lowered == "—")
        denied = false;
      else if (lowered == "without")
        denied = !denied;
      else if (is_negation(lowered) ||
               (lowered == "of" && !pieces.empty() && pieces.back().text == "instead"))
        denied = true;
      else if (!word.empty())
        pieces.push_back({word, false, denied});
      denied = denied && !contains(",;:.!?)", typed.substr(typed.size() - 1));
    }
  }
  return pieces;
}

bool has_no_spaces(std::string_view word) {
  // The first bytes of kana, ideographs and Hangul in UTF-8.
  return std::ranges::any_of(word, [](unsigned char c) { return c >= 0xE3 && c <= 0xED; });
}

}  // namespace gitmem::text
