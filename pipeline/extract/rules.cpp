#include <algorithm>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase absolute{"absolute"};
constexpr phrase project_wide{"project-wide"};
constexpr phrase we_do{"we-do"};
constexpr phrase we_happen_to{"we-happen-to"};
constexpr phrase we_may_not{"we-may-not"};
constexpr phrase binding{"binding"};
constexpr phrase preference{"preference"};
constexpr phrase universal{"universal"};
constexpr phrase instruction{"instruction"};
constexpr phrase bare_prohibition{"bare-prohibition"};
constexpr phrase limit{"limit"};
constexpr phrase custom{"custom"};
constexpr phrase conventions_heading{"conventions-heading"};
constexpr phrase this_task{"this-task"};
constexpr phrase acknowledges{"acknowledges"};
constexpr phrase withdrawal{"withdrawal"};
constexpr phrase given_up{"given-up"};
constexpr phrase rule_word{"rule-word"};
constexpr phrase sets_apart{"sets-apart"};
constexpr phrase demand{"demand"};
constexpr phrase complaint{"complaint"};
constexpr phrase proposes{"proposes"};
constexpr phrase particular{"particular"};
constexpr phrase our_custom{"our-custom"};
constexpr phrase recurs{"recurs"};
constexpr phrase project_does{"project-does"};
constexpr phrase this_once{"this-once"};

constexpr int most_signs_in_dialogue = 2;
constexpr std::size_t most_words_of_a_demand = 12;

/// How many signs of lasting a form of words needs beside it.
enum class form { strong = 0, fair = 1, weak = 2, faint = 3, none = 99 };

/// "We render the list early" may as well describe a bug as a habit.
bool tells_what_we_do(std::string_view words) {
  const auto habit = we_do.find(words);
  return habit && !we_happen_to.in(words.substr(habit->begin, habit->end - habit->begin));
}

bool states_our_way(std::string_view words) {
  return we_may_not.in(words) || (project_does.in(words) && !symptom.in(words)) ||
         (tells_what_we_do(words) && (our_custom.in(words) || project_wide.in(words)));
}

/// Without the reasons that follow.
std::string_view point_of(std::string_view words) {
  return words.substr(
      0, std::min(words.find("; "), reason.find(words).value_or(span{words.size()}).begin));
}

/// "It fails every time" has the words of a rule, and orders nothing.
bool only_complains(std::string_view words) {
  if (chatter.in(words))
    return complaint.in(words) || !(preference.in(words) || expected.in(words));
  const bool orders = instruction.in(words) || binding.in(words) || prohibited.in(words) ||
                      states_our_way(words) || preference.in(words) || request.in(words) ||
                      expected.in(words) || absolute.find(words).value_or(span{1}).begin == 0;
  return !orders && (symptom.in(point_of(words)) || complaint.in(words));
}

bool is_for_the_moment(const clause& said) {
  const auto& words = said.words.own_words();
  return ((temporary.in(point_of(words)) || this_once.in(words)) && !lasting.in(words)) ||
         temporary.in(said.heading);
}

bool is_about_the_work_at_hand(const utterance& heard) {
  const auto& words = heard.words();
  return at_hand.in(words) && heard.said.before.empty() && !heard.now.objects &&
         !absolute.in(words) && !lasting.in(words) && !project_wide.in(words);
}

bool is_firm(std::string_view words) {
  return lasting.in(words) || absolute.in(words) || prohibited.in(words) || states_our_way(words) ||
         given_up.in(words);
}

bool can_be_a_rule(const utterance& heard) {
  const auto& words = heard.words();
  const auto terms = terms_in(heard.said.before + ' ' + heard.said.words.text());
  return terms.size() + code_spans(heard.said.words.text()).size() >=
             (is_firm(words) || instruction.in(words) ? 1U : 2U) &&
         !is_for_the_moment(heard.said) && !is_about_the_work_at_hand(heard) &&
         !only_complains(words) && (!hedge.in(words) || heard.now.objects || prohibited.in(words));
}

bool is_listed_convention(const clause& said) {
  return said.listed && conventions_heading.in(said.heading);
}

form form_of(const clause& said) {
  const auto& words = said.words.own_words();
  if (preference.in(words))
    return form::strong;
  if (chatter.in(words) && !expected.in(words))
    return form::none;
  if (recurs.in(words) && !past.in(words))
    return form::strong;
  if (binding.in(words) || bare_prohibition.in(words) || custom.in(words) ||
      tells_what_we_do(words))
    return form::fair;
  if (instruction.in(words))
    return limit.in(words) || negation.in(words) ? form::fair : form::weak;
  if (request.in(words))
    return universal.in(words) || project_wide.in(words) ? form::faint : form::none;
  if (past.in(words) || passing_state.in(words) || symptom.in(point_of(words)))
    return form::none;
  return expected.in(words) || universal.in(words) || project_wide.in(words) || generic.in(words)
             ? form::weak
             : form::faint;
}

/// How far the dialogue around a clause suggests that it outlives the task.
int signs_in_dialogue(const utterance& heard, const turn& earlier) {
  const auto& [said, now, told] = heard;
  const auto edits = told.edits_of(earlier);
  const bool interrupts = earlier.replies.empty()
                              ? !edits.empty()
                              : (!edits.empty() && edits.back() > earlier.replies.back().event) ||
                                    proposes.in(earlier.replies.back().words.own_words());
  const std::array signs{
      now.objects, interrupts, said.for_the_record,
      !now.replies.empty() && acknowledges.in(now.replies.front().words.own_words()),
      now.said.size() == 1 && said.words.word_count() <= most_words_of_a_demand &&
          demand.in(heard.words())};
  return std::min(static_cast<int>(std::ranges::count(signs, true)), most_signs_in_dialogue);
}

/// What, beside its form, suggests that a clause outlives the task.
int signs_of_lasting(const utterance& heard) {
  const auto& [said, now, told] = heard;
  const auto& words = heard.words();
  const auto& earlier = *told.before(now);
  const bool follows_work = &earlier != &told.turns.front();
  const bool describes = !instruction.in(words) && !request.in(words);
  const auto in_dialogue = follows_work          ? signs_in_dialogue(heard, earlier)
                           : said.for_the_record ? 1
                                                 : 0;
  const std::array signs{universal.in(words),
                         project_wide.in(words + ' ' + said.after),
                         lasting.in(said.after + ' ' + said.heading),
                         reason.in(words) || !said.after.empty(),
                         follows_work && limit.in(words),
                         follows_work && describes && generic.in(words),
                         follows_work && describes && sets_apart.in(words),
                         follows_work && bare_prohibition.in(words)};
  // A first message sets the task, so its "must" and "should" describe a feature.
  const bool specifies = !follows_work && describes && !custom.in(words) && !project_wide.in(words);
  const bool points_at_the_task = deictic.in(words) && said.before.empty();
  const std::array doubts{specifies, particular.in(words), points_at_the_task, points_at_the_task};
  return in_dialogue +
         static_cast<int>(std::ranges::count(signs, true) - std::ranges::count(doubts, true));
}

lead rule_from(const utterance& heard, std::optional<doubt> doubted = {}) {
  return {.kind = fact_kind::rule, .text = heard.said.quotation(), .doubted = doubted};
}

}  // namespace

std::optional<lead> withdrawal_in(const utterance& heard) {
  const auto& words = heard.words();
  if (heard.now.is_brief || !withdrawal.in(words) ||
      (temporary.in(words) && !lasting.in(words) && !contains(words, "need")))
    return std::nullopt;
  // "We're on 8.2 now, so forget the 7.4 thing" replaces a value.
  if (const auto said = claim_of(heard.said.words.text());
      said.value && !said.former_values.empty() && said.announces_change && stative.in(words))
    return lead{.kind = fact_kind::environment, .text = heard.said.quotation()};
  if (request.in(words) && !rule_word.in(words))
    return std::nullopt;
  return lead{.text = heard.said.quotation(), .does = effect::withdraws};
}

std::optional<lead> firm_rule_in(const utterance& heard) {
  const auto& words = heard.words();
  if (!can_be_a_rule(heard) || (heard.now.is_brief && this_task.in(words)))
    return std::nullopt;
  if (is_listed_convention(heard.said))
    return rule_from(heard);
  if (!is_firm(words))
    return std::nullopt;
  const bool is_of_the_job = heard.now.is_brief && !lasting.in(words) && !project_wide.in(words);
  return rule_from(heard, is_of_the_job ? std::optional{doubt::from_a_brief} : std::nullopt);
}

std::optional<lead> implied_rule_in(const utterance& heard) {
  if (heard.now.is_brief || !can_be_a_rule(heard))
    return std::nullopt;
  const auto needed = static_cast<int>(form_of(heard.said));
  const auto signs = signs_of_lasting(heard);
  if (signs >= needed)
    return rule_from(heard);
  const bool is_close =
      signs + 1 == needed && (needed == static_cast<int>(form::fair) || heard.now.objects);
  return is_close ? std::optional{rule_from(heard, doubt::may_be_one_off)} : std::nullopt;
}

}  // namespace gitmem::extract
