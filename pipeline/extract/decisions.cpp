#include <algorithm>

#include <re2/re2.h>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase choice{"choice"};
constexpr phrase leaning{"leaning"};
constexpr phrase offers_options{"offers-options"};
constexpr phrase weighs{"weighs"};
constexpr phrase settled_by_agent{"settled-by-agent"};
constexpr phrase outing{"outing"};
constexpr phrase plans_to_use{"plans-to-use"};
constexpr phrase about_this_edit{"about-this-edit"};
constexpr phrase by_chance{"by-chance"};
constexpr phrase pick{"pick"};
constexpr phrase order{"order"};
constexpr phrase decision_label{"decision-label"};

constexpr std::size_t most_words_of_an_answer = 4;
constexpr std::size_t most_words_of_a_bare_choice = 5;
constexpr std::size_t fewest_terms_of_an_agents_choice = 6;

/// The agent's last message before this turn.
std::span<const sentence> last_message(const utterance& heard) {
  const auto* earlier = heard.told.before(heard.now);
  if (earlier == nullptr || earlier->replies.empty())
    return {};
  const auto& replies = earlier->replies;
  return {std::ranges::find(replies, replies.back().event, &sentence::event), replies.end()};
}

/// The options of a message: those with a letter or, failing that, the items of its list.
strings options_in(std::span<const sentence> message) {
  static const RE2 label{R"((?i)(?:option |approach )?\(?[a-d1-4][).:]\s*[-–—]?\s*(.*))"};
  strings lettered;
  strings listed;
  for (auto item = message.begin(); item != message.end(); ++item) {
    const bool is_last = item + 1 == message.end();
    if (item != message.begin() && (item - 1)->paragraph == item->paragraph)
      continue;
    if (std::string text; RE2::FullMatch(item->words.text(), label, &text))
      lettered.push_back(text.empty() && !is_last ? (item + 1)->words.text() : text);
    else if (item->listed)
      listed.push_back(item->words.text());
  }
  return lettered.size() > 1 ? lettered : listed;
}

std::optional<std::string> option_picked(std::string_view answer, const strings& options) {
  constexpr std::array places{
      names("a", "1", "first", "former"), names("b", "2", "second", "latter"),
      names("c", "3", "third", "third"), names("d", "4", "fourth", "fourth")};
  const auto lowered = lower(answer);
  for (const auto word : split(lowered, " .,;:!()#"))
    for (std::size_t n = 0; n < std::min(places.size(), options.size()); ++n)
      if (std::ranges::count(places.at(n), word) > 0 || (word == "last" && n + 1 == options.size()))
        return options[n];
  return std::nullopt;
}

/// A choice of few words has its reason in the next sentence.
std::string next_statement(const utterance& heard) {
  for (const auto& next : std::span{&heard.said + 1, heard.now.said.data() + heard.now.said.size()})
    if (const auto& words = next.words.own_words(); next.words.word_count() > 2)
      return order.in(words) || temporary.in(words) ? "" : next.words.text();
  return "";
}

/// "B. Sessions are too big for sync" chooses, and then gives the reason.
std::optional<lead> pick_in(const utterance& heard) {
  const auto answer = pick.find(heard.words());
  const auto message = last_message(heard);
  const bool was_asked = std::ranges::any_of(message, [](const sentence& item) {
    return offers_options.in(item.words.own_words()) || offers_options.in(item.heading);
  });
  if (!answer || !was_asked || &heard.said != &heard.now.said.front())
    return std::nullopt;
  const auto option = option_picked(heard.words().substr(0, answer->end), options_in(message));
  if (!option)
    return std::nullopt;
  auto why = heard.said.words.part(answer->end).text();
  if (why.empty())
    why = next_statement(heard);
  return lead{.kind = fact_kind::decision,
              .text = format("Decided: {} {}", as_sentence(*option), as_sentence(why))};
}

/// Names one of the things that the agent has just set side by side.
bool answers_options(const utterance& heard) {
  const auto message = last_message(heard);
  const auto terms = terms_in(heard.said.words.text());
  return std::ranges::any_of(
             message,
             [](const sentence& item) { return offers_options.in(item.words.own_words()); }) &&
         std::ranges::any_of(message, [&](const sentence& item) {
           return count_shared(terms, terms_in(item.words.text())) > 0;
         });
}

/// "I'm going with" chooses, though it has the form of what somebody is doing just now.
bool is_for_now(std::string_view point, span chosen) {
  return temporary.in(point.substr(0, chosen.begin)) ||
         temporary.in(point.substr(std::min(chosen.end, point.size())));
}

std::string without_label(std::string_view quotation) {
  return as_sentence(quotation.substr(decision_label.find(quotation).value_or(span{}).end));
}

}  // namespace

std::optional<lead> decision_in(const utterance& heard) {
  if (auto picked = pick_in(heard))
    return picked;
  const auto& words = heard.words();
  const auto chosen = choice.find(words);
  const auto point = words.substr(0, reason.find(words).value_or(span{words.size()}).begin);
  const bool has_reason = point.size() < words.size() ||
                          (plans_to_use.in(words) && contains(words, ", ")) ||
                          (leaning.in(point) && weighs.in(words));
  const auto why = has_reason || heard.said.words.word_count() > most_words_of_a_bare_choice
                       ? ""
                       : next_statement(heard);
  const bool is_small_talk = outing.in(words) || by_chance.in(point);
  const bool leans = leaning.in(point) && has_reason && !about_this_edit.in(point) &&
                     (answers_options(heard) || !request.in(words) || plans_to_use.in(words));
  const bool answers =
      (has_reason || !why.empty()) &&
      heard.said.words.part(0, point.size()).word_count() <= most_words_of_an_answer &&
      !negation.in(point) && !request.in(words) && !chatter.in(words) && !heard.now.objects &&
      answers_options(heard);
  if ((!chosen && !leans && !answers) || is_for_now(point, chosen.value_or(span{})) ||
      is_small_talk || hedge.in(point.substr(chosen ? std::min(chosen->begin, point.size()) : 0)) ||
      terms_in(heard.said.quotation() + why).size() < 2 || terms_in(heard.said.quotation()).empty())
    return std::nullopt;
  return lead{.kind = fact_kind::decision,
              .text = format("Decided: {} {}", without_label(heard.said.quotation()),
                             heard.said.after.empty() ? as_sentence(why) : ""),
              .doubted = heard.now.is_brief && !has_reason ? std::optional{doubt::from_a_brief}
                                                           : std::nullopt};
}

leads deliberate_choices_in(const story& told) {
  leads found;
  for (const auto& current : told.turns)
    for (const auto& reply : current.replies) {
      const auto& words = reply.words.own_words();
      if (reply.event == current.replies.back().event && reply.event > current.first_tool_call &&
          settled_by_agent.in(words) && !narration.in(words) && !status.in(words) &&
          !hedge.in(words) &&
          terms_in(reply.words.text()).size() >= fewest_terms_of_an_agents_choice)
        found.push_back({.kind = fact_kind::decision,
                         .text = as_sentence(reply.words.text()),
                         .event = reply.event,
                         .source = source_type::llm_inference,
                         .strength = strength::inferred});
    }
  return found;
}

}  // namespace gitmem::extract
