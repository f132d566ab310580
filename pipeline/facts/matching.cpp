#include "pipeline/facts/matching.hpp"

#include <algorithm>

#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {
namespace {

using text::count_shared;
using text::terms_in;

constexpr text::phrase withdrawal_word{"withdrawal-word"};

/// Whether it tells how things are or should be, unlike a record of what happened.
bool is_standing(const fact& item) {
  return !item.task && item.kind != fact_kind::finding && item.kind != fact_kind::fix;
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

/// The rules that share a word with this rule or with its opposite.
result<std::vector<fact>> rules_near(const fact& item, ledger& facts) {
  if (item.kind != fact_kind::rule)
    return {};
  const auto words = format("{} {}", point_of(item.text), join(rival_words(item), " "));
  GITMEM_TRY(auto found, facts.mentioning(terms_in(words)));
  std::erase_if(found, std::not_fn(is_rule));
  return found;
}

bool is_first_said(const fact& item, const fact& ended) {
  return item.source != source_type::llm_inference && item.created > last_supported(ended);
}

}  // namespace

result<std::optional<fact>> restated_by(const fact& item, ledger& facts) {
  GITMEM_TRY(auto same, facts.with_wording(item.text));
  GITMEM_TRY(const auto on_subject, facts.with_subject(item.subject));
  std::ranges::copy_if(on_subject, std::back_inserter(same),
                       [&](const fact& other) { return give_the_same_value(item, other); });
  if (item.task) {
    GITMEM_TRY(const auto tasks, facts.open_tasks());
    std::ranges::copy_if(tasks, std::back_inserter(same), [&](const fact& other) {
      return is_same_work(other.text, item.text) && is_same_work(item.text, other.text);
    });
  }
  // A value may come back after it was replaced, and work after it was done.
  std::erase_if(same, [&](const fact& other) {
    const bool has_ended = !other.superseded_by.empty() || (other.task && !is_open_task(other));
    const bool has_told = std::ranges::any_of(
        other.support, [&](const evidence& seen) { return contains(item.support, seen); });
    // What waits to hold in every project gains nothing by being said in one more.
    const bool waits_elsewhere =
        other.place.shelf == fact_shelf::drafts && other.place.repo != item.place.repo;
    return waits_elsewhere || !overlap(item.applies_to, other.applies_to) ||
           (has_ended && !has_told && is_first_said(item, other));
  });
  const auto best = std::ranges::max_element(same, {}, is_active);
  return best == same.end() ? std::nullopt : std::optional{*best};
}

result<std::optional<fact>> said_in_other_words(const fact& item, ledger& facts) {
  if (item.source != source_type::user_prompt)
    return std::nullopt;
  GITMEM_TRY(const auto related, facts.mentioning(terms_in(point_of(item.text))));
  const auto twin = std::ranges::find_if(related, [&](const fact& held) {
    return is_active(held) && !held.task && ask_the_same(item, held) && has_earned_its_place(held);
  });
  return twin == related.end() ? std::nullopt : std::optional{*twin};
}

result<std::vector<outdated>> outdated_by(const fact& change, bool is_news, ledger& facts) {
  const text::statement said{change.text};
  if (said.retired().empty() && (!said.value() || (!is_news && !said.announces_change())))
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
    for (const auto& earlier : facts.statements_of(held)) {
      const auto score = replacement_score(said, earlier);
      if (score == 0 || score < best)
        continue;
      if (std::exchange(best, score) < score)
        closest.clear();
      closest.push_back({held, text::statements_in(held.text)});
      std::erase(closest.back().remainder, earlier.text());
    }
  }
  // Two subjects that fit equally well, such as two databases for "the database", both stay.
  const auto has_other_subject = [&](const outdated& item) {
    return text::statement{item.held.text}.subject_key() !=
           text::statement{closest.front().held.text}.subject_key();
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

result<std::vector<outdated>> rivals_of(const fact& item, bool is_news, ledger& facts) {
  std::vector<outdated> rivals;
  if (item.task)
    return rivals;
  if (item.source == source_type::user_prompt) {
    GITMEM_TRY(rivals, outdated_by(item, is_news, facts));
    std::erase_if(rivals, [&](const outdated& rival) {
      return rival.held.id == item.id || !overlap(item.applies_to, rival.held.applies_to);
    });
  }
  GITMEM_TRY(auto related, rules_near(item, facts));
  GITMEM_TRY(auto on_subject, facts.with_subject(item.subject));
  append_all(related, std::move(on_subject));
  for (const auto& other : related) {
    const auto is_it = [&](const outdated& rival) { return rival.held.id == other.id; };
    if (other.id == item.id || !is_active(other) || std::ranges::any_of(rivals, is_it) ||
        !contradict(item, other))
      continue;
    // The subject of a fact is that of its first statement.
    auto remainder =
        give_different_values(item, other) ? text::statements_in(other.text) : strings{};
    if (!remainder.empty())
      remainder.erase(remainder.begin());
    rivals.push_back({other, std::move(remainder)});
  }
  return rivals;
}

result<std::vector<fact>> withdrawn_by(const fact& words, ledger& facts) {
  strings kept;
  for (const auto word : split(words.text, " ,.;:"))
    if (!withdrawal_word.is(word))
      kept.emplace_back(word);
  const auto terms = terms_in(join(kept, " "));
  GITMEM_TRY(const auto related, facts.mentioning(terms));
  const bool ends_a_duty = text::excuses.in(words.text) || text::forbids.in(words.text);
  std::vector<fact> found;
  std::size_t best = 1;
  for (const auto& held : related) {
    const auto own = terms_in(point_of(held.text));
    const auto shared = count_shared(terms, own);
    const bool is_about_it =
        !(ends_a_duty && text::forbids.in(point_of(held.text))) &&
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

}  // namespace gitmem::facts
