#include "pipeline/facts/likeness.hpp"

#include <algorithm>
#include <cctype>

#include "config/embedded.hpp"
#include "messages/base/format.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/wording.hpp"
#include "pipeline/text/phrase.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::facts {
namespace {

constexpr text::phrase this_project{"this-project"};
constexpr text::phrase rule_word{"rule-word"};
constexpr text::phrase second_place{"second-place"};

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
        group.push_back({word, storage::terms_of(word).front()});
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

}  // namespace

stance::stance(const fact& item) : subject_{item.subject}, value_{item.value} {
  const auto text = for_every_project(point_of(item.text));
  const gist meaning{text};
  denied_ = meaning.denied;
  std::ranges::set_difference(meaning.terms, denied_, std::back_inserter(wanted_));
  if (const auto word = second_place.find(text))
    second_ = gist{text.substr(word->end, text.find_first_of(",;", word->end) - word->end)}.terms;
}

std::string stance::key() const {
  if (wanted_.empty() && denied_.empty())
    return "";
  return format("{}|{}|{}", join(wanted_, " "), join(denied_, " "), join(second_, " "));
}

bool stance::forbids_what(const stance& other) const {
  if (!denied_.empty() && std::ranges::includes(other.wanted_, denied_))
    return true;
  const auto is_theirs = [&](const alternative& each) {
    return contains(other.wanted_, each.term);
  };
  // A rule that only mentions a tool, as one about its lock file does, makes no choice.
  constexpr std::size_t longest_choice = 4;
  return wanted_.size() <= longest_choice && other.wanted_.size() <= longest_choice &&
         std::ranges::any_of(ruled_out_by(wanted_), is_theirs);
}

bool stance::contradicts(const stance& other) const {
  if (key() == other.key())
    return false;
  const bool turns_it_round = wanted_ == other.wanted_ && denied_ == other.denied_;
  return (!subject_.empty() && subject_ == other.subject_ && value_ != other.value_) ||
         turns_it_round || forbids_what(other) || other.forbids_what(*this);
}

bool stance::is_opposite_of(const stance& other) const {
  strings ours;
  strings theirs;
  std::ranges::set_difference(wanted_, other.wanted_, std::back_inserter(ours));
  std::ranges::set_difference(other.wanted_, wanted_, std::back_inserter(theirs));
  // A ban that names more than the other rule does holds for a narrower case.
  const auto bans_only = [](const stance& banning, const strings& choice, const stance& choosing) {
    return !choice.empty() && std::ranges::includes(banning.denied_, choice) &&
           std::ranges::all_of(banning.denied_, [&](const std::string& term) {
             return contains(choosing.wanted_, term) || contains(choosing.denied_, term) ||
                    contains(ruled_out_by(choice), term, &alternative::term);
           });
  };
  if (ours.size() == 1 && theirs.size() == 1 &&
      contains(ruled_out_by(ours), theirs.front(), &alternative::term))
    return true;
  return (ours.size() <= theirs.size() && bans_only(*this, theirs, other)) ||
         (theirs.size() <= ours.size() && bans_only(other, ours, *this));
}

strings stance::rival_words() const {
  strings words;
  for (const auto& each : ruled_out_by(wanted_))
    words.emplace_back(each.word);
  return words;
}

std::string for_every_project(std::string_view text) {
  const auto found = this_project.find(text);
  if (!found)
    return std::string{text};
  const auto before = trim(text.substr(0, found->begin), " ,");
  auto rest = before.empty() ? std::string{trim(text.substr(found->end), " ,:")}
                             : format("{}{}", before, text.substr(found->end));
  if (before.empty() && !rest.empty())
    rest.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(rest.front())));
  return rest;
}

bool is_rule(const fact& item) {
  return item.kind ? item.kind == fact_kind::rule : rule_word.in(for_every_project(item.text));
}

}  // namespace gitmem::facts
