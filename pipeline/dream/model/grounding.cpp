#include "pipeline/dream/model/grounding.hpp"

#include <algorithm>
#include <cctype>

#include "pipeline/facts/conflicts.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t shortest_quotation = 8;
constexpr std::size_t longest_proposal = 1000;

constexpr std::size_t fewest_shared_terms = 2;
constexpr double least_share_quoted = 0.3;

constexpr text::phrase bans{"bans"};
constexpr text::phrase is_a_reminder{"do-not-forget"};
constexpr text::phrase program_word{"known-program"};

constexpr auto numbers_in_words = names("zero", "one", "two", "three", "four", "five", "six",
                                        "seven", "eight", "nine", "ten", "eleven", "twelve");
constexpr auto sentence_openers =
    names("always", "prefer", "decided", "keep", "only", "ensure", "every", "each");

/// Without what a model changes unawares when it copies: spacing and the style of quotation marks.
std::string plain_form(std::string_view text) {
  auto plain = one_line(text);
  for (const auto* mark : {"‘", "’"})
    plain = replace_all(plain, mark, "'");
  for (const auto* mark : {"`", "\"", "“", "”", "**"})
    plain = replace_all(plain, mark, "");
  return one_line(plain);
}

/// `Three` and `3` are one number, as are `1,000` and `1000`.
std::string comparable(std::string_view word) {
  const auto lowered = replace_all(lower(word), ",", "");
  const auto* number = std::ranges::find(numbers_in_words, lowered);
  return number == numbers_in_words.end() ? lowered
                                          : std::to_string(number - numbers_in_words.begin());
}

bool is_everyday_word(std::string_view word) {
  const auto terms = storage::terms_of(word);
  return text::is_empty_word(word) || text::negation.is(word) || text::order.is(word) ||
         contains(sentence_openers, lower(word)) ||
         (terms.size() == 1 && (text::is_plain(terms.front()) || text::is_common(terms.front())));
}

bool is_name_or_number(std::string_view word, bool opens_a_sentence) {
  const auto is_capital = [](unsigned char c) { return std::isupper(c) != 0; };
  if (word.find_first_of("0123456789_/.@$:") != std::string_view::npos || word.starts_with('-') ||
      std::ranges::any_of(word.substr(1), is_capital))
    return std::ranges::any_of(word, [](unsigned char c) { return std::isalnum(c) != 0; });
  if (contains(numbers_in_words, lower(word)))
    return lower(word) != "one";
  if (is_capital(word.front()) && !opens_a_sentence && word != "I")
    return true;
  return (is_capital(word.front()) || program_word.is(word)) && !is_everyday_word(word);
}

/// As a whole word, in the plural, or before its unit: `30` is in `30s`, and not in `300` or
/// `1.30`. Chinese and Japanese put no space around a name.
bool has_word(std::string_view text, std::string_view word) {
  const auto is = [&](std::size_t at, int (*kind)(int)) {
    return at < text.size() && kind(text[at] & 0xFF) != 0;
  };
  const auto is_decimal_point = [&](std::size_t at) {
    return at < text.size() && text[at] == '.' && is(at - 1, isdigit) && is(at + 1, isdigit);
  };
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const auto end = at + word.size();
    const bool ends = is(end - 1, isdigit)
                          ? !is(end, isdigit) && !is_decimal_point(end)
                          : !is(end, isalnum) || (text[end] == 's' && !is(end + 1, isalnum));
    if (ends && !is(at - 1, isalnum) && !is_decimal_point(at - 1))
      return true;
  }
  return false;
}

bool is_plural_of_an_acronym(std::string_view word) {
  return word.size() > 2 && word.ends_with('s') && std::isupper(word.end()[-2] & 0xFF) != 0;
}

bool has_names_and_numbers(const proposal& offered, std::string_view quotations) {
  auto quoted = lower(quotations);
  for (const auto word : text::bare_words(quotations))
    quoted.append(" ").append(comparable(word));
  const auto quoted_terms = storage::terms_of(quotations);
  const auto plain = plain_form(offered.text);
  for (auto word : text::bare_words(plain)) {
    const auto before = trim(
        std::string_view{plain}.substr(0, static_cast<std::size_t>(word.data() - plain.data())));
    const bool opens = before.empty() || contains(".:!?", before.substr(before.size() - 1));
    if (word.ends_with("'s"))
      word.remove_suffix(2);
    else if (is_plural_of_an_acronym(word))
      word.remove_suffix(1);
    const auto terms = storage::terms_of(word);
    const auto is_quoted = [&](const std::string& term) { return contains(quoted_terms, term); };
    // "Webhooks" and "UI-only" stand on a quotation that has "webhook" and "UI".
    const bool is_inflected = word.find_first_of("0123456789_/.@$:") == std::string_view::npos &&
                              !word.starts_with('-') && !terms.empty() && is_quoted(terms.front());
    const bool is_its_verb = opens && offered.kind == fact_kind::rule && !program_word.is(word) &&
                             lower(word.substr(1)) == word.substr(1);
    if (is_name_or_number(word, opens) && !has_word(quoted, comparable(word)) && !is_inflected &&
        !is_its_verb)
      return false;
  }
  return std::ranges::all_of(text::code_spans(offered.text), [&](const std::string& code) {
    return contains(quoted, lower(plain_form(code)));
  });
}

struct quotation {
  const line* source = nullptr;
  std::string words;     ///< To the ends of its first and last word.
  std::string sentence;  ///< To those of its sentences.
  std::string word_before;
};

/// Where the person typed it or, if they never did, where somebody else said it.
std::vector<quotation> places_of(std::string_view quote, std::span<const line> lines) {
  auto wanted = lower(plain_form(quote));
  for (const auto label : names_of(voice{}))
    if (wanted.starts_with(lower(label) + ": "))
      wanted.erase(0, label.size() + 2);
  wanted = trim(wanted, " .'");
  std::vector<quotation> found;
  for (const auto& each : wanted.size() < shortest_quotation ? std::span<const line>{} : lines) {
    const auto text = plain_form(each.text);
    const auto at = lower(text).find(wanted);
    if (at == std::string::npos)
      continue;
    const auto widened = [&](std::string_view boundary) {
      const auto begin = text.rfind(boundary, at);
      const auto from = begin == std::string::npos ? 0 : begin + boundary.size();
      return text.substr(from, text.find(boundary, at + wanted.size() - 1) - from);
    };
    const auto before = split(std::string_view{text}.substr(0, text.rfind(' ', at) + 1));
    found.push_back(
        {&each, widened(" "), widened(". "), before.empty() ? "" : std::string{before.back()}});
  }
  const auto is_the_persons = [](const quotation& each) { return each.source->who == voice::user; };
  if (std::ranges::any_of(found, is_the_persons))
    std::erase_if(found, std::not_fn(is_the_persons));
  return found;
}

/// Whether the text orders what the sentence forbids.
bool lifts_a_ban(std::string_view sentence, std::string_view text) {
  const auto ban = bans.find(sentence);
  if (!ban || text::negation.in(text) || is_a_reminder.in(sentence))
    return false;
  const auto rest = sentence.substr(ban->end);
  const auto banned = text::terms_in(rest.substr(0, rest.find_first_of(",;(")));
  const auto shared = text::count_shared(banned, text::terms_in(text));
  return shared >= fewest_shared_terms && 2 * shared >= banned.size();
}

/// A quotation can be cut or reworded so that it says the opposite.
bool is_turned_round(const quotation& found, const proposal& offered) {
  const bool is_cut_from_a_ban =
      text::negation.is(found.word_before) && !text::negation.in(offered.text);
  return is_cut_from_a_ban || lifts_a_ban(found.words, offered.text) ||
         (!contains(found.sentence, "?") &&
          facts::negates(text::statement{offered.text}, text::statement{found.words}));
}

/// It can also be cut so that a guess reads as a fact. People do put rules and decisions politely.
bool bears_out(const quotation& found, const proposal& offered) {
  const bool is_their_word =
      offered.kind == fact_kind::rule ||
      (offered.kind == fact_kind::decision && found.source->who == voice::user);
  const bool is_a_guess =
      !is_their_word && (text::hedge.in(found.sentence) || text::hypothetical.in(found.sentence));
  return found.source->who != voice::output && !is_a_guess;
}

/// How much of the text's terms the quotations have. A translation shares none with its source, so
/// only English is measured.
double share_quoted(std::string_view text, std::string_view quotations) {
  const auto words = split(quotations);
  const bool is_english =
      4 * std::ranges::count_if(words, text::is_stop_word) >= std::ssize(words) &&
      count_characters(quotations) == quotations.size();
  const auto terms = text::terms_in(text);
  const auto shared = text::count_shared(terms, text::terms_in(quotations));
  return is_english && !terms.empty()
             ? static_cast<double>(shared) / static_cast<double>(terms.size())
             : 1;
}

}  // namespace

std::optional<grounds> ground(const proposal& offered, std::span<const line> lines) {
  if (offered.text.size() > longest_proposal || offered.quotes.empty())
    return std::nullopt;
  grounds found{.is_loose = true};
  bool is_contradicted = false;
  strings quoted;
  for (const auto& quote : offered.quotes) {
    const auto places = places_of(quote, lines);
    if (places.empty() ||
        (offered.kind == fact_kind::rule && places.front().source->who != voice::user))
      return std::nullopt;
    for (const auto& place : places) {
      add_once(quoted, place.words);
      found.sources.push_back(place.source);
      found.is_loose = found.is_loose && !bears_out(place, offered);
      is_contradicted = is_contradicted || is_turned_round(place, offered);
    }
  }
  const auto quotations = join(quoted, " ");
  const auto share = share_quoted(offered.text, quotations);
  if (!has_names_and_numbers(offered, quotations) || share == 0)
    return std::nullopt;
  found.is_loose = found.is_loose || is_contradicted || share < least_share_quoted;
  std::ranges::sort(found.sources);
  return found;
}

}  // namespace gitmem::dream::model
