#include <algorithm>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"

namespace gitmem::dream::extract {
namespace {

constexpr text::phrase unfinished{"unfinished"};
constexpr text::phrase deferred{"deferred"};
constexpr text::phrase open_heading{"open-heading"};
constexpr text::phrase finished{"finished"};
constexpr text::phrase not_finished{"not-finished"};
constexpr text::phrase offer{"offer"};
constexpr text::phrase next_heading{"next-heading"};
constexpr text::phrase task_label{"task-label"};

constexpr std::size_t most_words_of_a_heading = 4;
constexpr std::size_t fewest_terms_of_a_task = 2;

bool leaves_open(std::string_view words) {
  return unfinished.in(words) || deferred.in(words);
}

std::string task_text(std::string_view words) {
  return format("Open: {}",
                text::as_sentence(words.substr(task_label.find(words).value_or(text::span{}).end)));
}

bool names_open_work(const text::sentence& reply) {
  const auto& words = reply.words.own_words();
  const bool is_listed =
      reply.listed && (open_heading.in(reply.heading) || next_heading.in(reply.heading));
  return (is_listed || leaves_open(words) || next_heading.in(words)) && !offer.in(words) &&
         !words.ends_with(':') &&
         text::work_terms(reply.words.text()).size() >= fewest_terms_of_a_task;
}

lead completion(std::string text, std::size_t event) {
  return {
      .kind = fact_kind::task, .text = std::move(text), .event = event, .does = effect::completes};
}

bool reports_finished(std::string_view words) {
  const auto done = finished.find(words);
  return done && !contains(words, "?") && !leaves_open(words) &&
         !not_finished.in(words.substr(
             0, text::aside_start.find(words, done->end).value_or(text::span{words.size()}).begin));
}

}  // namespace

std::optional<lead> task_in(const utterance& heard) {
  const auto& said = heard.said;
  const bool is_listed = said.listed && open_heading.in(said.heading) &&
                         split(said.heading).size() <= most_words_of_a_heading && !heard.now.edits;
  if ((!is_listed && !deferred.in(heard.words())) || heard.now.is_brief || said.asks ||
      heard.told.source.meta.headless || text::leans_back.in(heard.words()) ||
      text::work_terms(said.words.text()).size() < fewest_terms_of_a_task)
    return std::nullopt;
  return lead{.kind = fact_kind::task, .text = task_text(said.words.text())};
}

leads handed_over_work_in(const episodes::story& told) {
  if (told.source.meta.tool != "handover")
    return {};
  leads found;
  for (const auto& current : told.turns)
    for (const auto& reply : current.replies)
      if (names_open_work(reply))
        found.push_back({.kind = fact_kind::task,
                         .text = task_text(reply.words.text()),
                         .event = reply.event,
                         .source = source_type::llm_inference});
  return found;
}

leads finished_work_in(const episodes::story& told) {
  leads found;
  for (const auto& current : told.turns) {
    for (const auto& said : current.said)
      if (reports_finished(said.words.own_words()))
        found.push_back(completion(said.words.text(), current.event));
    if (current.replies.empty() || current.first_tool_call > current.replies.back().event)
      continue;
    const auto closing = current.replies.back().event;
    bool says_done = false;
    bool has_reservations = false;
    for (const auto& reply : current.replies) {
      if (reply.event != closing)
        continue;
      const auto& words = reply.words.own_words();
      if (reports_finished(words))
        found.push_back(completion(reply.words.text(), closing));
      says_done |= reports_finished(words);
      has_reservations |= leaves_open(words);
    }
    // A bare "Done." finishes what was asked for.
    for (const auto& said : current.said)
      if (const auto& words = said.words.own_words();
          says_done && !has_reservations &&
          text::order.find(words).value_or(text::span{1}).begin == 0 && !text::negation.in(words) &&
          !leaves_open(words))
        found.push_back(completion(said.words.text(), closing));
  }
  return found;
}

}  // namespace gitmem::dream::extract
