#include "pipeline/report/commits.hpp"

#include "pipeline/report/episodes.hpp"
#include "pipeline/report/word_filter.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t most_files_of_a_commit = 8;
constexpr std::size_t most_history_cards = 500;

std::vector<fact> first_lessons(std::vector<fact> all, const word_filter& wanted) {
  std::erase_if(all, [&](const fact& item) { return !wanted(item.text); });
  keep_first(all, most_history_cards);
  return all;
}

}  // namespace

commit_card commit_card_of(const project_commit& commit) {
  commit_card card{commit.hash, commit.subject, commit.author, commit.authored};
  for (const auto& file : commit.files)
    if (card.files.size() < most_files_of_a_commit)
      card.files.push_back(file.path);
  return card;
}

std::vector<commit_card> commits_behind(const fact& item, const workspace& where) {
  std::vector<commit_card> cards;
  if (const auto tied = code_history::commits_of_fact(item, where))
    for (const auto& each : *tied)
      cards.push_back(commit_card_of(each.commit));
  return cards;
}

result<std::vector<feature_card>> list_features(const std::string& words, const workspace& where) {
  const word_filter wanted{words};
  GITMEM_TRY(const auto features, code_history::features(where));
  std::vector<feature_card> cards;
  for (const auto& [commit, status, why] : features)
    if (auto card = commit_card_of(commit);
        cards.size() < most_history_cards &&
        wanted(format("{} {} {} {}", commit.feature, why, commit.hash, join(card.files, " "))))
      cards.push_back({commit.feature, status, why, std::move(card)});
  return cards;
}

result<lesson_list> list_lessons(const std::string& words, const source& from) {
  const word_filter wanted{words};
  GITMEM_TRY(const auto decisions, facts::decisions(from.memory));
  GITMEM_TRY(const auto anti_patterns, facts::anti_patterns(from.memory));
  lesson_list list;
  for (auto item : first_lessons(decisions, wanted)) {
    auto card = card_of(item, from);
    item.text = card.text;
    const auto record = facts::decision_in(item);
    list.decisions.push_back({std::move(card), record.text, record.context, record.importance});
  }
  for (auto item : first_lessons(anti_patterns, wanted)) {
    auto card = card_of(item, from);
    item.text = card.text;
    const auto record = facts::anti_pattern_in(item);
    list.anti_patterns.push_back({std::move(card), record.text, record.rule, record.severity});
  }
  for (const auto& item : episodes_with_decisions(from.where))
    for (const auto& made : item.decisions)
      if (list.picks.size() < most_history_cards &&
          wanted(format("{} {}", made.question, made.answer)))
        list.picks.push_back(
            {made.question, made.answer, item.session, item.first_event, item.started});
  return list;
}

}  // namespace gitmem::report
