#include <algorithm>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/scorer/lasting.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

// What a person's words are worth: a fact at once, a sighting, or nothing.
namespace gitmem::dream::extract {
namespace {

using scorer::category;

constexpr text::phrase instruction_file{"instruction-file"};
constexpr text::phrase reported{"reported"};
constexpr text::phrase dissent{"dissent"};
constexpr text::phrase reminder{"reminder"};
constexpr text::phrase routine{"routine"};
constexpr text::phrase withdrawal{"withdrawal"};

constexpr double least_worth_keeping = 0.05;
constexpr double least_of_a_setting = 0.6;
constexpr double surely_in_passing = 0.15;
constexpr std::size_t most_words_of_a_neighbour = 16;
constexpr std::size_t most_words_of_a_sighting = 30;
constexpr std::size_t longest_retyped_message = 80;
constexpr std::size_t hashes_of_a_message = 8;

scorer::score weigh(const text::passage& words, const utterance& heard) {
  return scorer::score_of(words.text(), heard.told.context_of(words, heard.said, heard.now));
}

/// The words that open a statement are a sign, and a long reason must not outweigh its point.
scorer::score weigh_with_care(const text::passage& words, const utterance& heard) {
  const auto whole =
      weigh(words.text() == heard.said.words.text() ? heard.said.typed : words, heard);
  const auto why = text::reason.find(words.own_words(), 1);
  return why ? std::ranges::max(whole, weigh(words.part(0, why->begin), heard), {},
                                &scorer::score::lasts)
             : whole;
}

/// Of "note in AGENTS.md that we never squash", the rule and not the chore.
std::optional<text::passage> what_to_write_down(const text::passage& words) {
  const auto& own = words.own_words();
  if (!instruction_file.in(own) || text::order.find(own).value_or(text::span{1}).begin > 0)
    return std::nullopt;
  if (const auto open = own.find('"'); open != std::string::npos)
    return text::passage{words.text().substr(open + 1, own.find('"', open + 1) - open - 1)};
  constexpr std::string_view that = " that ";
  const auto at = own.find(that);
  return at == std::string::npos ? text::passage{} : words.part(at + that.size());
}

/// A script's prompt and a long brief give orders for one job, unless they say otherwise.
bool is_for_one_job(const utterance& heard) {
  return (heard.told.source.meta.headless || heard.now.is_brief) &&
         !text::reaches_ahead.in(heard.words());
}

/// "Fix the login, we use argon2 here" without the order that it came with.
text::passage without_requests(const utterance& heard) {
  const auto& whole = heard.said.words;
  const auto clauses = text::clauses_of(whole);
  const auto is_kept = [&](const text::passage& clause) {
    const auto& words = clause.own_words();
    return text::order.find(words).value_or(text::span{1}).begin > 0 || text::negation.in(words) ||
           text::lasting.in(words) || weigh(clause, heard).lasts() > surely_in_passing;
  };
  const auto first = std::ranges::find_if(clauses, is_kept);
  if (first == clauses.end() || first == clauses.begin() || text::leans_back.in(first->own_words()))
    return whole;
  return whole.part(whole.text().find(first->text()));
}

/// With the statement before it, if it leans on that. Empty if it cannot stand alone.
std::string quotation_of(const text::passage& words, const utterance& heard) {
  const auto own = text::as_sentence(
      words.part(reminder.find(words.own_words()).value_or(text::span{}).end).text());
  if (!text::leans_back.in(words.own_words()))
    return own;
  if (&heard.said == heard.now.said.data())
    return "";
  const auto& before = *(&heard.said - 1);
  const bool explains_it = before.paragraph == heard.said.paragraph && !before.asks &&
                           before.words.word_count() <= most_words_of_a_neighbour;
  return explains_it ? format("{} {}", text::as_sentence(before.words.text()), own) : "";
}

/// "Commit and push" recurs because the work does.
bool is_bare_order(const text::passage& clause) {
  return std::ranges::all_of(
             split(clause.text(), " ,.;:!?"),
             [](std::string_view word) { return text::is_empty_word(word) || routine.is(word); }) &&
         !text::negation.in(clause.own_words());
}

std::string without_label(std::string_view quotation) {
  const auto label = lower(quotation.substr(0, quotation.find(": ")));
  return label == "decided" || label == "decision"
             ? text::as_sentence(quotation.substr(label.size() + 1))
             : std::string{quotation};
}

/// The lowest hashes of its terms, which two messages share as far as they share their terms. A
/// short message has none: it is typed anew each time, and is no template.
std::vector<std::uint16_t> sketch_of(std::string_view message) {
  if (message.size() <= longest_retyped_message)
    return {};
  std::vector<std::uint16_t> hashes;
  for (const auto& term : text::terms_in(message))
    if (term.find_first_of("0123456789") == std::string::npos)
      hashes.push_back(static_cast<std::uint16_t>(stable_hash(term) >> 24));
  std::ranges::sort(hashes);
  keep_first(hashes, hashes_of_a_message);
  return hashes;
}

}  // namespace

std::optional<lead> withdrawal_in(const utterance& heard) {
  if (is_for_one_job(heard) || heard.said.asks || !withdrawal.in(heard.words()) ||
      scorer::is_of_the_moment(heard.words()))
    return std::nullopt;
  return lead{.text = text::as_sentence(heard.said.words.text()), .does = effect::withdraws};
}

std::optional<lead> lasting_words_in(const utterance& heard) {
  const bool is_disowned = reported.in(heard.words()) && dissent.in(heard.now.prompt);
  if (is_disowned || is_for_one_job(heard) || heard.said.asks ||
      scorer::is_of_the_moment(heard.words()))
    return std::nullopt;
  const auto whole = what_to_write_down(heard.said.words).value_or(without_requests(heard));
  for (const auto& words : {whole, scorer::main_part_of(whole)}) {
    if (words.text() != whole.text() && text::leans_back.in(words.own_words()))
      continue;
    const auto kind = scorer::lasting_kind_of(words, weigh_with_care(words, heard));
    const auto quotation = kind ? quotation_of(words, heard) : "";
    if (!text::terms_in(quotation).empty() || !text::code_spans(quotation).empty())
      return lead{
          .kind = *kind,
          .text = kind == fact_kind::decision ? "Decided: " + without_label(quotation) : quotation};
  }
  return std::nullopt;
}

std::optional<lead> new_value_in(const utterance& heard) {
  const auto words = scorer::main_part_of(heard.said.words);
  const auto& own = words.own_words();
  if (is_for_one_job(heard) || heard.said.asks || scorer::is_of_the_moment(heard.words()) ||
      text::hedge.in(own) || text::order.find(own).value_or(text::span{1}).begin == 0 ||
      words.word_count() > most_words_of_a_sighting || !text::change.in(own))
    return std::nullopt;
  const auto quotation = quotation_of(words, heard);
  const text::statement said{quotation};
  if (!said.value() && said.retired().empty())
    return std::nullopt;
  return lead{.kind = said.retired().empty() ? fact_kind::environment : fact_kind::decision,
              .text = quotation,
              .does = effect::updates};
}

std::vector<sighting> possible_rules_in(const utterance& heard) {
  if (is_for_one_job(heard))
    return {};
  std::vector<sighting> found;
  for (const auto& clause : text::clauses_of(heard.said.words)) {
    if (clause.word_count() > most_words_of_a_sighting || text::temporary.in(clause.own_words()))
      continue;
    const auto score = weigh(clause, heard);
    const bool is_a_setting = score.of(category::environment) >= least_of_a_setting &&
                              text::stative.in(clause.own_words());
    const auto weight = is_a_setting ? score.of(category::environment)
                                     : score.of(category::habit) + score.of(category::rule);
    if (weight < least_worth_keeping || is_bare_order(clause))
      continue;
    found.push_back({.kind = is_a_setting ? fact_kind::environment : fact_kind::rule,
                     .seen = heard.told.evidence_at(heard.now.event),
                     .text = clause.text(),
                     .weight = weight,
                     .message = sketch_of(heard.now.prompt)});
  }
  return found;
}

}  // namespace gitmem::dream::extract
