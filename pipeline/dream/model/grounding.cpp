#include "pipeline/dream/model/grounding.hpp"

#include <algorithm>
#include <cctype>

#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t most_proposals = 5;
constexpr std::size_t shortest_quotation = 12;
constexpr std::size_t longest_proposal = 1000;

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

/// As a whole word, or before its unit: `30` is in `30s`, and not in `300` or `1.30`.
bool has_word(const strings& words, const std::string& wanted) {
  const bool is_number = wanted.find_first_not_of("0123456789.") == std::string::npos;
  return std::ranges::any_of(words, [&](std::string_view word) {
    const auto parts = split(word, ":/");
    return word == wanted || contains(parts, wanted) ||
           (is_number && word.starts_with(wanted) &&
            std::isalpha(static_cast<unsigned char>(word[wanted.size()])) != 0);
  });
}

bool has_names_and_numbers(std::string_view text, std::string_view quotation) {
  strings quoted;
  for (const auto word : text::bare_words(quotation))
    quoted.push_back(comparable(word));
  const auto quoted_terms = storage::terms_of(quotation);
  const auto plain = plain_form(text);
  for (const auto word : text::bare_words(plain)) {
    const auto before = trim(
        std::string_view{plain}.substr(0, static_cast<std::size_t>(word.data() - plain.data())));
    const bool opens = before.empty() || contains(".:!?", before.substr(before.size() - 1));
    const auto terms = storage::terms_of(word);
    // "Deploys" may open a fact whose quotation has "deploy".
    const bool is_inflected = opens && terms.size() == 1 && contains(quoted_terms, terms.front());
    if (is_name_or_number(word, opens) && !has_word(quoted, comparable(word)) && !is_inflected)
      return false;
  }
  return std::ranges::all_of(text::code_spans(text), [&](const std::string& code) {
    return contains(lower(quotation), lower(plain_form(code)));
  });
}

struct quotation {
  const line* source = nullptr;
  std::string words;     ///< To the ends of its first and last word.
  std::string sentence;  ///< To those of its sentences.
};

/// The user's own words come first, since an agent may have repeated them.
std::optional<quotation> find_quotation(std::string_view quote, std::span<const line> lines) {
  auto wanted = lower(plain_form(quote));
  for (const auto label : names_of(voice{}))
    if (wanted.starts_with(lower(label) + ": "))
      wanted.erase(0, label.size() + 2);
  wanted = trim(wanted, " .'");
  if (wanted.size() < shortest_quotation)
    return std::nullopt;
  std::optional<quotation> best;
  for (const auto& each : lines) {
    const auto text = plain_form(each.text);
    const auto at = lower(text).find(wanted);
    if (at == std::string::npos || (best && best->source->who <= each.who))
      continue;
    const auto widened = [&](std::string_view boundary) {
      const auto begin = text.rfind(boundary, at);
      const auto from = begin == std::string::npos ? 0 : begin + boundary.size();
      return text.substr(from, text.find(boundary, at + wanted.size()) - from);
    };
    best = {&each, widened(" "), widened(". ")};
  }
  return best;
}

bool denies(std::string_view text) {
  return text::negation.in(text) || text::prohibited.in(text);
}

/// A quotation can be cut so that it says the opposite, or so that a guess reads as a fact.
bool reads_otherwise(std::string_view text, const quotation& found) {
  return (denies(text) != denies(found.words) && denies(text) != denies(found.sentence)) ||
         (!denies(text) && denies(found.sentence.substr(0, found.sentence.find(found.words)))) ||
         text::hedge.in(found.sentence) || text::hypothetical.in(found.sentence) ||
         found.sentence.ends_with('?');
}

}  // namespace

result<std::vector<json>> list_in(std::string_view answer, std::string_view key) {
  for (const auto& [opening, closing] : {std::pair{'{', '}'}, std::pair{'[', ']'}}) {
    const auto begin = answer.find(opening);
    const auto end = answer.rfind(closing);
    if (end == std::string_view::npos || begin > end)
      continue;
    const auto parsed = json::parse_or_null(answer.substr(begin, end - begin + 1));
    if (const auto list = parsed.is_array() ? parsed : parsed[key]; list.is_array())
      return list.items();
  }
  return fail(errc::invalid, "the model's answer is not the JSON that was asked for");
}

result<std::vector<proposal>> proposals_in(std::string_view answer) {
  GITMEM_TRY(const auto items, list_in(answer, "facts"));
  constexpr std::array open_to_models{fact_kind::rule, fact_kind::decision, fact_kind::environment,
                                      fact_kind::fix};
  std::vector<proposal> offered;
  for (const auto& item : std::span{items}.first(std::min(items.size(), most_proposals))) {
    const auto kind = from_name<fact_kind>(lower(item["kind"].text())).value_or(fact_kind::finding);
    offered.push_back({contains(open_to_models, kind) ? kind : fact_kind::finding,
                       item["text"].text(), item["quote"].text()});
  }
  return offered;
}

std::optional<extract::lead> ground(const proposal& offered, std::span<const line> lines) {
  if (offered.text.size() > longest_proposal)
    return std::nullopt;
  const auto text = fact_text(offered.text);
  const auto found = find_quotation(offered.quote, lines);
  if (!found || !has_names_and_numbers(text, found->words) ||
      (offered.kind == fact_kind::rule && found->source->who != voice::user))
    return std::nullopt;
  const auto terms = text::terms_in(text);
  const auto shared = text::count_shared(terms, text::terms_in(found->sentence));
  if (shared == 0)
    return std::nullopt;
  extract::lead lead{.kind = offered.kind,
                     .text = text,
                     .event = found->source->event,
                     .source = source_type::llm_inference,
                     .strength = strength::inferred};
  if (2 * shared < terms.size() || reads_otherwise(plain_form(text), *found) ||
      found->source->who == voice::output)
    lead.doubted = extract::doubt::unproven;
  else if (text::temporary.in(found->sentence))
    lead.doubted = extract::doubt::may_be_one_off;
  return lead;
}

}  // namespace gitmem::dream::model
