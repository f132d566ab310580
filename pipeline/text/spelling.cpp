#include "pipeline/text/spelling.hpp"

#include <numeric>

#include "storage/index/terms.hpp"

namespace gitmem::text {
namespace {

constexpr std::size_t shortest_half = 3;
constexpr std::size_t shortest_misspelt = 4;
constexpr std::size_t shortest_with_two_typos = 8;
constexpr std::size_t longest_word = 30;
constexpr std::size_t most_guesses = 12;
constexpr double guess_weight = 0.7;

/// A changed digit makes another name, not a typo.
bool is_ordinary_word(const query_word& word) {
  return word.typed.size() <= longest_word &&
         trim(lower(word.typed), "abcdefghijklmnopqrstuvwxyz").empty() &&
         word.term().front() >= 'a';
}

/// Letters inserted, dropped, changed or swapped with their neighbour.
std::size_t typos_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  auto above = older;
  auto row = older;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// A misspelt ending is not stemmed, so the term is also compared with the start of the word.
bool may_be_meant(std::string_view term, const query_word& word) {
  constexpr std::size_t longest_ending = 5;
  const auto typed = lower(word.typed);
  const std::size_t allowed = typed.size() >= shortest_with_two_typos ? 2 : 1;
  if (term.size() < shortest_misspelt || term.size() + longest_ending < typed.size())
    return false;
  return term.starts_with(typed) || typos_between(term, word.term()) <= allowed ||
         (term.size() > shortest_misspelt &&
          typos_between(term, typed.substr(0, term.size())) < allowed);
}

}  // namespace

void split_unknown_words(query& asked, const known_terms& known) {
  std::vector<query_word> halves;
  const auto is_known = [&](const word_form& form) { return known.has(form.term); };
  for (const auto& word : asked.words) {
    if (word.plain || !is_ordinary_word(word) || std::ranges::any_of(word.forms, is_known))
      continue;
    for (auto cut = shortest_half; cut + shortest_half <= word.typed.size(); ++cut) {
      const auto terms =
          storage::terms_of(format("{} {}", word.typed.substr(0, cut), word.typed.substr(cut)));
      if (terms.size() == 2 && known.has(join(terms, " "))) {
        for (const auto& term : terms)
          halves.push_back({term, {{term}}, is_plain(term)});
        break;
      }
    }
  }
  append_all(asked.words, std::move(halves));
}

bool allow_typos(query& asked, const known_terms& known) {
  bool any = false;
  for (auto& word : asked.words) {
    if (word.typed.size() < shortest_misspelt || !is_ordinary_word(word))
      continue;
    strings guesses;
    for (const auto& term : known.starting_with(word.term().front()))
      if (guesses.size() < most_guesses && term != word.term() && may_be_meant(term, word))
        add_once(guesses, term);
    for (auto& term : guesses)
      word.forms.push_back({std::move(term), guess_weight});
    any = any || !guesses.empty();
  }
  return any;
}

}  // namespace gitmem::text
