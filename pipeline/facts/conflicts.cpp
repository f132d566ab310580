#include "pipeline/facts/conflicts.hpp"

#include <algorithm>
#include <unordered_map>

#include "config/embedded.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {
namespace {

/// A rule that only mentions a tool, as one about its lock file does, makes no choice.
constexpr std::size_t longest_choice = 4;

struct alternative {
  std::string_view word;
  std::string term;
};

const std::vector<std::vector<alternative>>& groups_of_alternatives() {
  static const auto groups = [] {
    std::vector<std::vector<alternative>> read;
    for (const auto line : config::embedded_lines("notes/alternatives.txt")) {
      auto& group = read.emplace_back();
      for (const auto word : split(line))
        group.push_back({word, text::stem_of(word)});
    }
    return read;
  }();
  return groups;
}

/// The choices that wanting these terms rules out.
std::vector<alternative> ruled_out_by(const strings& wanted) {
  const auto is_wanted = [&](const alternative& each) { return contains(wanted, each.term); };
  std::vector<alternative> others;
  for (const auto& group : groups_of_alternatives())
    if (std::ranges::any_of(group, is_wanted))
      std::ranges::remove_copy_if(group, std::back_inserter(others), is_wanted);
  return others;
}

/// "Two spaces, not tabs" against "indent with tabs".
bool picks_instead(const text::statement& one, const text::statement& other) {
  const auto theirs = other.wanted();
  return std::ranges::any_of(ruled_out_by(one.wanted()),
                             [&](const alternative& each) {
                               return contains(one.denied(), each.term) &&
                                      contains(theirs, each.term);
                             }) &&
         std::max(one.terms().size(), theirs.size()) <= longest_choice;
}

/// One bans what the other asks for, or they differ in one choice, as `yarn` and `npm`.
bool are_opposite_rules(const text::statement& one, const text::statement& other) {
  strings ours;
  strings theirs;
  std::ranges::set_difference(one.wanted(), other.wanted(), std::back_inserter(ours));
  std::ranges::set_difference(other.wanted(), one.wanted(), std::back_inserter(theirs));
  // A ban that names more than the other rule does holds for a narrower case.
  const auto bans_only = [](const text::statement& banning, const strings& choice,
                            const text::statement& choosing) {
    return !choice.empty() && std::ranges::includes(banning.denied(), choice) &&
           std::ranges::all_of(banning.denied(), [&](const std::string& term) {
             return contains(choosing.terms(), term) ||
                    contains(ruled_out_by(choice), term, &alternative::term);
           });
  };
  if (ours.size() == 1 && theirs.size() == 1 &&
      contains(ruled_out_by(ours), theirs.front(), &alternative::term))
    return true;
  return picks_instead(one, other) || picks_instead(other, one) ||
         (ours.size() <= theirs.size() && bans_only(one, theirs, other)) ||
         (theirs.size() <= ours.size() && bans_only(other, ours, one));
}

bool rules_out(const text::statement& one, const text::statement& other) {
  const auto ours = one.wanted();
  const auto theirs = other.wanted();
  if (!one.denied().empty() && std::ranges::includes(theirs, one.denied()))
    return true;
  return ours.size() <= longest_choice && theirs.size() <= longest_choice &&
         std::ranges::any_of(ruled_out_by(ours),
                             [&](const alternative& each) { return contains(theirs, each.term); });
}

struct subject_and_value {
  std::string subject;
  std::string value;
};

/// For a fact that stores none, its numbers and its "not" are the value, and the rest the subject.
subject_and_value stored_or_read(const fact& item) {
  if (!item.subject.empty())
    return {item.subject, item.value};
  subject_and_value read;
  bool is_denied = false;
  for (const auto& word : text::words_in_order(point_of(item.text))) {
    const bool comes_with_a_not = word == "do" || word == "does";
    if (text::is_negation(word)) {
      is_denied = !is_denied;
    } else if (trim(word, "0123456789.,:%()").empty()) {
      read.subject += "# ";
      read.value.append(text::bare(word)).push_back(' ');
    } else if (!comes_with_a_not) {
      read.subject.append(text::stem_of(word)).push_back(' ');
    }
  }
  read.value += is_denied ? "not" : "";
  return read;
}

/// A record of what once happened stays true.
bool is_in_force(const fact& item) {
  return is_active(item) && item.place.shelf != fact_shelf::episodic;
}

/// A private fact speaks of the project too.
std::string spoken_of(fact_place place) {
  if (place.scope == fact_scope::project_private)
    place.scope = fact_scope::project;
  return reach_of(place);
}

}  // namespace

bool contradict(const fact& one, const fact& other) {
  if (one.task || other.task || !overlap(one.applies_to, other.applies_to) ||
      are_both_vouched_for(one, other))
    return false;
  const auto ours = stored_or_read(one);
  const auto theirs = stored_or_read(other);
  if (ours.subject == theirs.subject)
    return ours.value != theirs.value;
  const auto said = statement_of(one);
  const auto answered = statement_of(other);
  return negates(said, answered) ||
         (is_rule(one) && is_rule(other) && are_opposite_rules(said, answered));
}

bool are_in_conflict(const fact& one, const fact& other) {
  return is_in_force(one) && is_in_force(other) && spoken_of(one.place) == spoken_of(other.place) &&
         contradict(one, other);
}

std::vector<std::pair<const fact*, const fact*>> find_conflicts(const std::vector<fact>& facts) {
  constexpr std::size_t most_compared = 8;
  std::unordered_map<std::string, std::vector<const fact*>> by_subject;
  std::vector<std::pair<const fact*, const fact*>> pairs;
  for (const auto& item : facts) {
    if (!is_in_force(item) || item.task)
      continue;
    auto& earlier = by_subject[stored_or_read(item).subject + '@' + spoken_of(item.place)];
    for (const auto* other : earlier)
      if (contradict(*other, item))
        pairs.emplace_back(other, &item);
    if (earlier.size() < most_compared)
      earlier.push_back(&item);
  }
  return pairs;
}

bool may_contradict(const fact& one, const fact& other) {
  const auto said = statement_of(one);
  const auto answered = statement_of(other);
  if (is_rule(one) != is_rule(other) || said.key() == answered.key())
    return false;
  const bool turns_it_round =
      said.terms() == answered.terms() && said.denied() == answered.denied();
  return give_different_values(one, other) || turns_it_round || rules_out(said, answered) ||
         rules_out(answered, said);
}

strings rival_words(const fact& rule) {
  strings words;
  for (const auto& each : ruled_out_by(statement_of(rule).wanted()))
    words.emplace_back(each.word);
  return words;
}

bool are_both_vouched_for(const fact& one, const fact& other) {
  const auto names = [](const fact& item, const fact& beside) {
    return !item.tags.empty() && contains(item.tags, std::string{holds_beside_tag} + beside.id);
  };
  return names(one, other) && names(other, one);
}

bool overlap(const conditions& one, const conditions& other) {
  return std::ranges::all_of(
      std::array{&conditions::env, &conditions::os, &conditions::machine, &conditions::branch},
      [&](auto field) {
        return one.*field == "*" || other.*field == "*" || one.*field == other.*field;
      });
}

bool give_different_values(const fact& one, const fact& other) {
  return !one.subject.empty() && one.subject == other.subject && one.value != other.value;
}

bool negates(const text::statement& one, const text::statement& other) {
  return !one.terms().empty() && one.terms() == other.terms() &&
         one.denied().empty() != other.denied().empty();
}

}  // namespace gitmem::facts
