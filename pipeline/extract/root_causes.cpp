#include <algorithm>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase next_step{"next-step"};
constexpr phrase cause_label{"cause-label"};
constexpr phrase names_cause{"names-cause"};
constexpr phrase consequence{"consequence"};
constexpr phrase trap{"trap"};
constexpr phrase only_rules_out{"only-rules-out"};
constexpr phrase puzzles{"puzzles"};
constexpr phrase gerund_subject{"gerund-subject"};
constexpr phrase remedy{"remedy"};
constexpr phrase clears_suspect{"clears-suspect"};
constexpr phrase recants{"recants"};
constexpr phrase disputes{"disputes"};
constexpr phrase asks_why{"asks-why"};
constexpr phrase asks_how_it_works{"asks-how-it-works"};
constexpr phrase finding_lead_in{"finding-lead-in"};
constexpr phrase of_this_run{"of-this-run"};

constexpr int sure_score = 5;
constexpr std::size_t fewest_terms = 5;
constexpr std::size_t terms_of_a_mechanism = 10;
constexpr std::size_t most_in_a_turn = 2;
constexpr std::size_t most_root_causes = 4;
constexpr std::size_t opening_bytes = 600;

struct explanation {
  std::string text;
  std::size_t event = 0;
  int score = 0;
  bool is_sure = false;
};

/// The sentence without "Root cause:" in front and "so I'll …" behind.
passage substance_of(const sentence& reply) {
  auto words = reply.words;
  for (const auto* lead : {&cause_label, &finding_lead_in})
    if (const auto found = lead->find(words.own_words()))
      words = words.part(found->end);
  if (const auto step = next_step.find(words.own_words()))
    words = words.part(0, step->begin);
  return words;
}

bool is_a_statement(const passage& words) {
  const auto& own = words.own_words();
  const auto told = gerund_subject.in(own) ? own.substr(own.find(' ')) : own;
  return !narration.in(told) && !hedge.in(own) && !own.ends_with('?') && !own.ends_with(':') &&
         !status.in(own) && !only_rules_out.in(own) && !of_this_run.in(words.text());
}

/// Whether the person wanted a fault explained, or to know how something works.
bool is_curious(const turn& current) {
  const auto opening = head_bytes(current.prompt, opening_bytes);
  const bool only_describes = !current.said.empty() && !current.objects &&
                              std::ranges::none_of(current.said, [](const clause& said) {
                                return request.in(said.words.own_words());
                              });
  return !current.is_brief && ((only_describes && puzzles.in(opening)) || symptom.in(opening) ||
                               asks_why.in(opening) || asks_how_it_works.in(opening));
}

/// How strongly the sentences before it say that this one holds the answer.
int announcement_of(const turn& current, std::size_t n) {
  const auto& reply = current.replies[n];
  const auto announces = [](const sentence& item) {
    return cause_label.in(item.words.own_words()) || names_cause.in(item.words.own_words());
  };
  if (announces(reply))
    return 3;
  if (n == 0 || current.replies[n - 1].event != reply.event) {
    const bool answers = reply.event == current.replies.back().event &&
                         asks_how_it_works.in(head_bytes(current.prompt, opening_bytes));
    return cause_label.in(reply.heading) ? 3 : answers ? 1 : 0;
  }
  const auto& earlier = current.replies[n - 1];
  if (earlier.heading != reply.heading
          ? cause_label.in(reply.heading)
          : announces(earlier) && substance_of(earlier).word_count() < fewest_terms)
    return 3;
  const bool continues = earlier.paragraph == reply.paragraph && announces(earlier);
  return clears_suspect.in(earlier.words.own_words()) || continues ? 2
         : cause_label.in(reply.heading)                           ? 1
                                                                   : 0;
}

int score_of(const turn& current, std::size_t n, const passage& words) {
  const auto& own = words.own_words();
  const auto announcement = announcement_of(current, n);
  const auto first_trap = trap.find(own);
  const std::array signs{
      consequence.in(own),
      consequence.in(own) && symptom.in(own),
      first_trap.has_value(),
      first_trap && trap.find(own, first_trap->end),
      !values_in(words.text()).empty(),
      consequence.in(own) && terms_in(words.text()).size() >= terms_of_a_mechanism,
      is_curious(current)};
  return announcement + static_cast<int>(std::ranges::count(signs, true)) -
         (current.replies[n].listed && announcement == 0 ? 1 : 0);
}

/// With the sentence that it refers to and the one that says what to do, as far as they fit.
std::string in_context(const turn& current, std::size_t n, const passage& words) {
  const auto& replies = current.replies;
  const auto neighbour = [&](std::size_t other) {
    const bool is_near = other < replies.size() && replies[other].event == replies[n].event &&
                         replies[other].paragraph == replies[n].paragraph;
    const auto found = is_near ? substance_of(replies[other]) : passage{};
    return is_a_statement(found) ? found : passage{};
  };
  auto text = as_sentence(words.text());
  const auto fits = [&](const passage& more) {
    return !more.empty() && text.size() + more.text().size() + 2 < longest_fact;
  };
  if (const auto earlier = neighbour(n - 1);
      leans_back.in(words.own_words()) && fits(earlier) && !clears_suspect.in(earlier.own_words()))
    text = format("{} {}", as_sentence(earlier.text()), text);
  if (const auto later = neighbour(n + 1);
      fits(later) && (remedy.in(later.own_words()) || consequence.in(later.own_words())))
    text = format("{} {}", text, as_sentence(later.text()));
  return text;
}

bool says_the_same(const explanation& one, const explanation& other) {
  const auto some = terms_in(one.text);
  const auto others = terms_in(other.text);
  return 2 * count_shared(some, others) >= std::min(some.size(), others.size());
}

/// Keeps the best, and of two that say the same the better or else the later.
void keep_best(std::vector<explanation>& found, std::size_t most) {
  std::ranges::stable_sort(found, std::greater{},
                           [](const auto& item) { return std::pair{item.score, item.event}; });
  std::vector<explanation> kept;
  for (auto& item : found)
    if (kept.size() < most &&
        std::ranges::none_of(kept, [&](const auto& other) { return says_the_same(item, other); }))
      kept.push_back(std::move(item));
  found = std::move(kept);
}

std::vector<explanation> explanations_in(const turn& current, std::size_t first_look) {
  std::vector<explanation> found;
  for (std::size_t n = 0; n < current.replies.size(); ++n) {
    const auto& reply = current.replies[n];
    if (reply.event < first_look)
      continue;
    if (recants.in(reply.words.own_words()))
      std::erase_if(found, [&](const explanation& item) { return item.event < reply.event; });
    const auto words = substance_of(reply);
    if (!is_a_statement(words) || terms_in(words.text()).size() < fewest_terms ||
        count_characters(words.text()) >= longest_fact)
      continue;
    if (const auto score = score_of(current, n, words); score >= sure_score - 1)
      found.push_back({in_context(current, n, words), reply.event, score, score >= sure_score});
  }
  keep_best(found, most_in_a_turn);
  // A question that was looked into has an answer, however plainly that is put.
  if (!found.empty() && is_curious(current) && current.first_tool_call < found.front().event)
    found.front().is_sure = true;
  return found;
}

bool is_overturned_by(const turn& next) {
  return disputes.in(head_bytes(next.prompt, opening_bytes)) ||
         std::ranges::any_of(next.replies, [](const sentence& reply) {
           return recants.in(reply.words.own_words());
         });
}

}  // namespace

leads root_causes_in(const story& told) {
  // What an agent says before it has looked at anything is a guess.
  const auto first_look = told.first_tool_call();
  std::vector<explanation> all;
  for (const auto& current : told.turns)
    if (const auto* next = told.after(current); next == nullptr || !is_overturned_by(*next))
      std::ranges::move(explanations_in(current, first_look), std::back_inserter(all));
  keep_best(all, most_root_causes + (told.turns.size() / 8));
  leads found;
  for (auto& [text, event, score, is_sure] : all)
    found.push_back({.kind = fact_kind::finding,
                     .text = std::move(text),
                     .event = event,
                     .source = source_type::llm_inference,
                     .strength = strength::inferred,
                     .doubted = is_sure ? std::nullopt : std::optional{doubt::unproven}});
  return found;
}

}  // namespace gitmem::extract
