#include "pipeline/facts/sameness.hpp"

#include <algorithm>

#include "messages/base/format.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/text/likeness.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {

std::string reach_of(const fact_place& place) {
  using enum fact_scope;
  const auto scope = place.scope;
  const bool topic_is_target = is_path_scope(scope) || scope == tool || scope == machine;
  return format("{}/{}/{}", name(place.repo), name(scope), topic_is_target ? place.topic : "");
}

std::string circumstances_of(const fact& item) {
  const auto& [env, os, machine, branch] = item.applies_to;
  return format("{}\n{}\n{}\n{}\n{}\n", reach_of(item.place), env, os, machine, branch);
}

bool have_the_same_wording(const fact& one, const fact& other) {
  return wording_key(one.text) == wording_key(other.text);
}

std::string subject_and_value_of(const fact& item) {
  return item.subject.empty() || item.value.empty() ? "" : item.subject + '\n' + item.value;
}

bool give_the_same_value(const fact& one, const fact& other) {
  return !one.subject.empty() && one.subject == other.subject && !one.value.empty() &&
         one.value == other.value;
}

bool say_the_same(const fact& one, const fact& other) {
  return give_the_same_value(one, other) || have_the_same_wording(one, other);
}

strings keys_of_meaning(const fact& item) {
  strings keys{wording_key(item.text)};
  add_once(keys, subject_and_value_of(item));
  return keys;
}

bool restates(const text::statement& later, const text::statement& earlier) {
  // A far shorter sentence can have the same words and yet another subject.
  return !later.terms().empty() && 4 * later.terms().size() >= 3 * earlier.terms().size() &&
         std::ranges::includes(earlier.terms(), later.terms()) &&
         later.denied().empty() == earlier.denied().empty() &&
         std::ranges::includes(earlier.denied(), later.denied());
}

bool covers(const text::statement& line, const text::statement& said) {
  // A far longer line may have all the words by chance.
  constexpr std::size_t most_times_longer = 4;
  const auto denies_alike = [&](const std::string& term) {
    return contains(line.denied(), term) == contains(said.denied(), term);
  };
  return std::ranges::includes(line.terms(), said.terms()) &&
         line.terms().size() <= most_times_longer * said.terms().size() &&
         std::ranges::all_of(said.terms(), denies_alike);
}

bool asks_again(const text::statement& message, const text::statement& earlier) {
  const auto shared = std::ranges::count_if(earlier.terms(), [&](const std::string& term) {
    return contains(message.terms(), term) &&
           contains(message.denied(), term) == contains(earlier.denied(), term);
  });
  return shared > 1 && 3 * shared >= 2 * std::ssize(earlier.terms());
}

bool ask_the_same(const fact& one, const fact& other) {
  return one.source == source_type::user_prompt && other.source == source_type::user_prompt &&
         text::weighted_terms{point_of(one.text)}.likeness_to(
             text::weighted_terms{point_of(other.text)}) >= text::alike;
}

bool is_same_work(std::string_view task, std::string_view text) {
  constexpr std::size_t enough = 3;
  const auto wanted = text::work_terms(task);
  const auto given = text::work_terms(text);
  const auto shared = text::count_shared(wanted, given);
  return shared > 0 && (shared >= std::min(enough, wanted.size()) ||
                        (shared == 2 && (wanted.size() <= 4 || given.size() == 2)));
}

}  // namespace gitmem::facts
