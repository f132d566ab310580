#include "pipeline/scorer/lasting.hpp"

#include <algorithm>
#include <cctype>

#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::scorer {
namespace {

constexpr text::phrase bare_rule{"bare-rule"};
constexpr text::phrase binding{"binding"};
constexpr text::phrase points_at_a_case{"points-at-a-case"};
constexpr text::phrase of_the_project{"of-the-project"};
constexpr text::phrase pleasantry{"pleasantry"};
constexpr text::phrase preamble_end{"preamble-end"};
constexpr text::phrase choice{"choice"};
constexpr text::phrase settled{"settled"};

/// Words such as "from now on" need only that the scorer does not speak against them.
constexpr double enough_with_a_marker = 0.1;
constexpr double enough_with_a_reason = 0.3;
constexpr double enough_with_a_setting = 0.15;
constexpr double enough_with_a_form = 0.7;
constexpr std::size_t fewest_words_of_a_statement = 3;
constexpr std::size_t most_words_of_a_statement = 36;
constexpr std::size_t most_terms_of_a_subject = 6;
constexpr std::size_t most_values_of_a_setting = 3;

bool is_in_another_language(std::string_view text) {
  const auto words = split(text, " ,.;:");
  const auto is_english = [](std::string_view word) {
    return text::stative.is(word) || (word.size() > 2 && text::is_empty_word(word));
  };
  return 2 * std::ranges::count_if(text, [](unsigned char c) { return c >= 0x80; }) >
             std::ssize(text) ||
         (words.size() > 3 && std::ranges::none_of(words, is_english));
}

bool names_something(const std::string& text) {
  return !text::values_in(text).empty() ||
         std::ranges::any_of(text.substr(1), [](unsigned char c) { return std::isupper(c) != 0; });
}

/// A short subject, a verb and a value. A subject that is a name from the code is a review's.
bool gives_a_value(const text::passage& words) {
  const text::statement said{words.text()};
  const auto values = text::values_in(words.text());
  const auto verb = text::stative.find(words.own_words());
  if (!said.value() || said.subject().empty() || values.size() > most_values_of_a_setting)
    return false;
  if (!verb)
    return text::change.in(words.own_words()) && said.value()->shape <= text::value_shape::number;
  const bool is_about_code = !values.empty() && values.front().begin < verb->begin &&
                             values.front().shape == text::value_shape::name &&
                             said.value()->shape == text::value_shape::name;
  return !is_about_code &&
         text::terms_in(words.text().substr(0, verb->begin)).size() <= most_terms_of_a_subject;
}

}  // namespace

bool is_of_the_moment(std::string_view words) {
  return (text::temporary.in(words) && !text::reaches_ahead.in(words)) ||
         text::hypothetical.in(words);
}

text::passage main_part_of(const text::passage& words) {
  const auto& own = words.own_words();
  auto form = own.size();
  for (const auto& each : {text::lasting, binding, choice})
    form = std::min(form, each.find(own).value_or(text::span{form}).begin);
  if (form == own.size())
    for (auto verb = text::stative.find(own); verb; verb = text::stative.find(own, verb->end))
      form = verb->begin;
  std::size_t start = 0;
  for (auto end = preamble_end.find(own); end && end->end <= form && form < own.size();
       end = preamble_end.find(own, end->end))
    start = end->end;
  if (const auto before = own.substr(0, start);
      text::condition.in(before) || text::hedge.in(before))
    return words;
  return words.part(start);
}

std::optional<fact_kind> lasting_kind_of(const text::passage& words, const score& given) {
  const auto& own = words.own_words();
  if ((given.lasts() < enough_with_a_marker && !bare_rule.is(own)) ||
      words.word_count() > most_words_of_a_statement)
    return std::nullopt;
  const auto likeliest = given.lasts_as();
  if (is_of_the_moment(own) || points_at_a_case.in(own) ||
      words.word_count() < fewest_words_of_a_statement)
    return std::nullopt;
  if (pleasantry.in(own))
    return std::nullopt;
  if (text::lasting.in(own))
    return likeliest == category::environment && gives_a_value(words) ? fact_kind::environment
                                                                      : fact_kind::rule;
  // A choice with its reason was thought over, unlike a pick for the task at hand.
  if (given.lasts() >= enough_with_a_reason && settled.in(own) && text::reason.in(own) &&
      !text::points.in(own))
    return fact_kind::decision;
  const bool names_a_setting =
      likeliest == category::environment && text::setting.in(own) && gives_a_value(words);
  if (given.lasts() < (names_a_setting ? enough_with_a_setting : enough_with_a_form) ||
      text::hedge.in(own) || text::points.in(own))
    return std::nullopt;
  // The forms are those of English, so in other languages the scorer has to be sure.
  if (is_in_another_language(own))
    return given.of(category::rule) >= beyond_doubt ? std::optional{fact_kind::rule} : std::nullopt;
  if (choice.in(own) && (names_something(words.text()) || contains(own, ": ")))
    return fact_kind::decision;
  if (likeliest == category::environment &&
      (gives_a_value(words) || (of_the_project.in(own) && names_something(words.text()))))
    return fact_kind::environment;
  return likeliest == category::rule && binding.in(own) ? std::optional{fact_kind::rule}
                                                        : std::nullopt;
}

}  // namespace gitmem::scorer
