#include "pipeline/dream/consolidate/matching.hpp"

#include <algorithm>

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/likeness.hpp"
#include "pipeline/facts/same_words.hpp"
#include "pipeline/text/phrase.hpp"

namespace gitmem::dream::consolidate {
namespace {

using text::count_shared;
using text::terms_in;

constexpr text::phrase withdrawal_word{"withdrawal-word"};
constexpr text::phrase excuses{"excuses"};
constexpr text::phrase forbids{"forbids"};

/// Whether it tells how things are or should be, unlike a record of what happened.
bool is_standing(const fact& item) {
  return !item.task && item.kind != fact_kind::finding && item.kind != fact_kind::fix;
}

/// "We moved from Jest to Vitest" outdates what prescribes Jest.
bool prescribes_retired(const fact& held, const text::claim& change, const fact& newcomer) {
  if (change.retired.empty())
    return false;
  const auto said = text::claim_of(held.text);
  auto chosen = said.subject;
  if (said.value)
    std::ranges::move(terms_in(said.value->text), std::back_inserter(chosen));
  const bool is_choice = held.kind == fact_kind::decision || held.kind == fact_kind::command ||
                         held.kind == fact_kind::rule;
  return is_choice && newcomer.kind != fact_kind::environment &&
         count_shared(change.retired, chosen) == change.retired.size() &&
         count_shared(change.retired, said.denied) == 0 &&
         count_shared(change.retired, said.retired) == 0;
}

/// A command that names a host or a path is outdated with it.
result<std::vector<outdated>> commands_with(const std::string& value, ledger& facts) {
  const auto values = text::values_in(value);
  if (values.empty() || values.front().shape > text::value_shape::path)
    return {};
  GITMEM_TRY(const auto related, facts.mentioning(terms_in(value)));
  std::vector<outdated> found;
  for (const auto& held : related)
    if ((held.kind == fact_kind::command || held.kind == fact_kind::fix) &&
        contains(lower(held.text), value))
      found.push_back({held});
  return found;
}

}  // namespace

result<std::vector<outdated>> outdated_by(const fact& change, bool is_news, ledger& facts) {
  const auto said = text::claim_of(change.text);
  if (said.retired.empty() && (!said.value || (!is_news && !said.announces_change)))
    return {};
  GITMEM_TRY(const auto related, facts.mentioning(terms_in(change.text)));
  std::vector<outdated> found;
  std::vector<outdated> closest;
  double best = 0;
  for (const auto& held : related) {
    if (!is_standing(held) || held.id == change.id)
      continue;
    if (prescribes_retired(held, said, change)) {
      found.push_back({held});
      continue;
    }
    if (held.kind == fact_kind::command)
      continue;
    for (const auto& [text, earlier] : facts.statements_of(held)) {
      const auto score = replacement_score(said, earlier);
      if (score == 0 || score < best)
        continue;
      if (std::exchange(best, score) < score)
        closest.clear();
      closest.push_back({held, text::statements_in(held.text)});
      std::erase(closest.back().remainder, text);
    }
  }
  // Two subjects that fit equally well, such as two databases for "the database", both stay.
  const auto has_other_subject = [&](const outdated& item) {
    return text::claim_of(item.held.text).subject_key() !=
           text::claim_of(closest.front().held.text).subject_key();
  };
  if (closest.empty() || std::ranges::any_of(closest, has_other_subject))
    return found;
  if (closest.front().remainder.empty() && !is_confirmed(closest.front().held)) {
    GITMEM_TRY(auto commands, commands_with(closest.front().held.value, facts));
    std::ranges::move(commands, std::back_inserter(found));
  }
  std::ranges::move(closest, std::back_inserter(found));
  return found;
}

result<std::vector<fact>> opposite_rules(const fact& rule, ledger& facts) {
  const facts::stance asked{rule};
  const auto words = format("{} {}", facts::point_of(rule.text), join(asked.rival_words(), " "));
  GITMEM_TRY(auto found, facts.mentioning(terms_in(words)));
  std::erase_if(found, [&](const fact& held) {
    return !is_active(held) || !facts::is_rule(held) || !asked.is_opposite_of(facts::stance{held});
  });
  return found;
}

result<std::optional<fact>> said_in_other_words(const fact& item, ledger& facts) {
  if (item.source != source_type::user_prompt)
    return std::nullopt;
  const facts::gist_of_words gist{facts::point_of(item.text)};
  GITMEM_TRY(const auto related, facts.mentioning(terms_in(facts::point_of(item.text))));
  const auto twin = std::ranges::find_if(related, [&](const fact& held) {
    return is_active(held) && held.source == source_type::user_prompt && !held.task &&
           facts::has_earned_its_place(held) &&
           gist.likeness_to(facts::gist_of_words{facts::point_of(held.text)}) >= facts::same_words;
  });
  return twin == related.end() ? std::nullopt : std::optional{*twin};
}

result<std::vector<fact>> withdrawn_by(const fact& words, ledger& facts) {
  strings kept;
  for (const auto word : split(words.text, " ,.;:"))
    if (!withdrawal_word.is(word))
      kept.emplace_back(word);
  const auto terms = terms_in(join(kept, " "));
  GITMEM_TRY(const auto related, facts.mentioning(terms));
  std::vector<fact> found;
  std::size_t best = 1;
  for (const auto& held : related) {
    const auto own = terms_in(facts::point_of(held.text));
    const auto shared = count_shared(terms, own);
    const bool is_about_it =
        !(excuses.in(words.text) && forbids.in(held.text)) &&
        (shared >= 2 || (held.kind == fact_kind::rule && (terms.size() <= 2 || own.size() <= 2)));
    if (!is_standing(held) || held.anchor || held.kind == fact_kind::command ||
        last_supported(held) >= words.created || !is_about_it || shared < best)
      continue;
    if (std::exchange(best, shared) < shared)
      found.clear();
    found.push_back(held);
  }
  if (best == 1 && found.size() > 1)
    found.clear();
  return found;
}

bool is_same_work(std::string_view task, std::string_view text) {
  constexpr std::size_t enough = 3;
  const auto wanted = text::work_terms(task);
  const auto given = text::work_terms(text);
  const auto shared = count_shared(wanted, given);
  return shared > 0 && (shared >= std::min(enough, wanted.size()) ||
                        (shared == 2 && (wanted.size() <= 4 || given.size() == 2)));
}

}  // namespace gitmem::dream::consolidate
