#include <algorithm>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase ownership{"ownership"};
constexpr phrase names_a_place{"names-a-place"};
constexpr phrase moved_to{"moved-to"};
constexpr phrase pins_version{"pins-version"};
constexpr phrase locates{"locates"};
constexpr phrase names_the_project{"names-the-project"};
constexpr phrase outside_place{"outside-place"};
constexpr phrase behaves{"behaves"};
constexpr phrase names_an_expert{"names-an-expert"};

constexpr std::size_t most_places = 2;

/// Up to the value and the end of the part that it stands in.
std::string_view point_of(std::string_view words, const claim& said) {
  const auto from = said.value ? said.value->end - 1 : 0;
  return words.substr(0, aside_start.find(words, from).value_or(span{words.size()}).begin);
}

/// A number or a name alone may be anything; these make it a setting.
bool is_telling(const claim& said, const utterance& heard, std::string_view point) {
  const bool is_framed = heard.said.for_the_record || background_heading.in(heard.said.heading);
  if (ownership.in(point) || names_a_place.in(point) || is_framed)
    return said.value || said.subject.size() >= 3;
  if (!said.value)
    return false;
  if (setting.in(point) || setting.in(heard.said.before))
    return true;
  const bool is_version = said.value->shape == value_shape::number && said.value->begin > 2 &&
                          !stative.is(split(point.substr(0, said.value->begin)).back());
  const bool is_identifier = said.value->shape == value_shape::name && !values_in(point).empty();
  return said.value->shape < value_shape::number || said.value->shape == value_shape::date ||
         is_version || said.announces_change ||
         (said.value->shape == value_shape::number && generic.in(point)) ||
         (is_identifier && !negation.in(point) && !heard.now.objects);
}

/// Folders move without anyone saying so.
bool has_gone(const concrete_value& value, std::string_view text, const fs::path& checkout) {
  const fs::path named{trim(text.substr(value.begin, value.text.size() + 1), "`\"'(),;: ")};
  std::error_code unreadable;
  return value.shape == value_shape::path && named.is_relative() && !value.text.starts_with('~') &&
         !fs::exists(checkout / named, unreadable);
}

/// "The version lives in:" with the items below it, as far as they fit.
std::string with_its_list(const sentence& lead_in, const turn& current) {
  auto text = lead_in.words.text();
  for (const auto& item : current.replies)
    if (item.listed && item.heading == lead_in.words.text() &&
        text.size() + item.words.text().size() + 3 < longest_fact)
      text += (text.ends_with(':') ? " " : ", ") + item.words.text();
  return text;
}

}  // namespace

std::optional<lead> environment_in(const utterance& heard) {
  const auto& words = heard.words();
  const lead found{.kind = fact_kind::environment, .text = heard.said.quotation()};
  if ((pins_version.in(words) || names_an_expert.in(words)) && !temporary.in(words) &&
      !heard.now.is_brief)
    return found;
  const auto said = claim_of(heard.said.words.text());
  const auto point = point_of(words, said);
  const bool has_moved = moved_to.in(point) && said.value;
  // An address or a variable needs no particular verb to be a setting.
  const bool speaks_for_itself = said.value && (said.value->shape == value_shape::host ||
                                                outside_place.in(heard.said.words.text()));
  const bool is_worth_noting = heard.said.for_the_record && behaves.in(point);
  if (!has_moved && (!(stative.in(point) || speaks_for_itself || is_worth_noting) ||
                     past.in(point) || (chatter.in(point) && !setting.in(point))))
    return std::nullopt;
  const bool lacks_subject =
      heard.said.before.empty() &&
      (said.subject.empty() || (deictic.in(point) && !names_the_project.in(point)));
  const bool is_of_the_moment = passing_state.in(point) || at_hand.in(words) ||
                                (temporary.in(words) && !said.announces_change) ||
                                (symptom.in(point) && !has_moved);
  if (lacks_subject || is_of_the_moment || request.in(words) || hedge.in(point) ||
      (expected.in(point) && !said.value) || !is_telling(said, heard, point))
    return std::nullopt;
  if (heard.now.is_brief && !background_heading.in(heard.said.heading))
    return std::nullopt;
  // "Side effects go in app/services, not in models" has a place in it, and is a rule.
  const auto rule = prescribes.in(point) ? implied_rule_in(heard) : std::nullopt;
  return rule && !rule->doubted ? rule : found;
}

leads places_in(const story& told) {
  const auto first_look = told.first_tool_call();
  leads found;
  for (const auto& current : told.turns)
    for (const auto& reply : current.replies) {
      const auto& words = reply.words.own_words();
      if (reply.event < first_look || reply.event != current.replies.back().event ||
          !locates.in(words) || narration.in(words) || hedge.in(words) || status.in(words) ||
          deictic.in(words) || words.ends_with('?'))
        continue;
      const auto said = claim_of(reply.words.text());
      if (!said.value || said.subject.empty() ||
          has_gone(*said.value, reply.words.text(), told.checkout))
        continue;
      found.push_back({.kind = fact_kind::environment,
                       .text = as_sentence(with_its_list(reply, current)),
                       .event = reply.event,
                       .source = source_type::llm_inference,
                       .strength = strength::inferred});
    }
  keep_first(found, most_places);
  return found;
}

}  // namespace gitmem::extract
