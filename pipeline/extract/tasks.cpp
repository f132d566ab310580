#include <algorithm>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase unfinished{"unfinished"};
constexpr phrase deferred{"deferred"};
constexpr phrase open_heading{"open-heading"};
constexpr phrase finished{"finished"};
constexpr phrase not_finished{"not-finished"};
constexpr phrase not_open_work{"not-open-work"};
constexpr phrase offer{"offer"};
constexpr phrase next_heading{"next-heading"};
constexpr phrase task_label{"task-label"};
constexpr phrase reports_done{"reports-done"};

bool leaves_open(std::string_view words) {
  return unfinished.in(words) || deferred.in(words);
}

lead task_from(std::string_view text) {
  const auto work = text.substr(task_label.find(text).value_or(span{}).end);
  return {.kind = fact_kind::task, .text = format("Open: {}", as_sentence(work))};
}

lead completion(std::string text, std::size_t event) {
  return {
      .kind = fact_kind::task, .text = std::move(text), .event = event, .does = effect::completes};
}

bool reports_finished(std::string_view words) {
  const auto done = finished.find(words);
  return done && !contains(words, "?") && !leaves_open(words) &&
         !not_finished.in(words.substr(
             0, aside_start.find(words, done->end).value_or(span{words.size()}).begin));
}

}  // namespace

std::optional<lead> task_in(const utterance& heard) {
  const auto& said = heard.said;
  const bool is_listed = said.listed &&
                         (open_heading.in(said.heading) || leaves_open(said.heading)) &&
                         !background_heading.in(said.heading);
  const bool is_asked_for =
      heard.now.said.size() == 1 && heard.now.edits && !deferred.in(heard.words());
  if ((!is_listed && !leaves_open(heard.words())) || heard.now.is_brief || is_asked_for)
    return std::nullopt;
  // "That one's for later" names its work in the clause before.
  auto text = said.quotation();
  if (work_terms(text).empty() && &said != &heard.now.said.front())
    text = format("{} {}", as_sentence((&said - 1)->words.text()), text);
  if (work_terms(text).empty() ||
      (!is_listed && not_open_work.in(heard.words()) && work_terms(text).size() < 3))
    return std::nullopt;
  return task_from(text);
}

leads open_work_in(const story& told) {
  const bool is_handover = told.source.meta.tool == "handover";
  leads found;
  for (const auto& current : told.turns)
    for (const auto& reply : current.replies) {
      if (!is_handover && reply.event != current.replies.back().event)
        continue;
      const auto& words = reply.words.own_words();
      const bool is_listed = reply.listed && (open_heading.in(reply.heading) ||
                                              (is_handover && next_heading.in(reply.heading)));
      const bool says_so = leaves_open(words) || (is_handover && next_heading.in(words));
      if (!(is_listed || says_so) || offer.in(words) || words.ends_with(':') ||
          (not_open_work.in(words) && !is_handover) || work_terms(reply.words.text()).size() < 2)
        continue;
      auto& task = found.emplace_back(task_from(as_sentence(reply.words.text())));
      task.event = reply.event;
      task.source = source_type::llm_inference;
    }
  return found;
}

leads finished_work_in(const story& told) {
  leads found;
  for (const auto& current : told.turns) {
    for (const auto& said : current.said)
      if (reports_finished(said.words.own_words()))
        found.push_back(completion(said.before + ' ' + said.words.text(), current.event));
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
      says_done |= reports_done.in(words) || reports_finished(words);
      has_reservations |= leaves_open(words);
    }
    // A bare "Done." finishes what was asked for.
    for (const auto& said : current.said)
      if (says_done && !has_reservations && request.in(said.words.own_words()) &&
          !negation.in(said.words.own_words()) && !leaves_open(said.words.own_words()))
        found.push_back(completion(said.words.text(), closing));
  }
  return found;
}

}  // namespace gitmem::extract
