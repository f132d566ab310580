#include "pipeline/report/health.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/recall/audit.hpp"
#include "storage/codec/records.hpp"
#include "storage/state/usage.hpp"

namespace gitmem::report {
namespace {

constexpr double days_to_go_stale = 30;
/// A ratio of fewer facts says more about chance than about the memory.
constexpr std::size_t fewest_to_judge = 10;

struct standard {
  std::string_view meaning;
  double healthy_min;
  double healthy_max;
  std::string_view advice;
};

/// In the order of `metric_kind`.
constexpr std::array<standard, all_of<metric_kind>().size()> standards{{
    {"active facts in open conflict", 0, 0.05,
     "Run `gitmem conflicts`, and settle each with `gitmem merge --keep ID`."},
    {"strong facts that no code, person or second session backs", 0, 0.2,
     "Check strong facts with `gitmem why ID`, then confirm or forget them."},
    {"active facts that replaced another", 0, 0.1,
     "See with `gitmem history` what keeps changing; it may belong in the code, not in memory."},
    {"tokens that the summary MEMORY.md has room for", 0.5, 0.9,
     "Forget what no longer matters, or raise `memory.hot_tier_max_tokens`."},
    {"facts that agents were told and went on to use, apart from rules", 0.3, 1,
     "Forget the facts that are said and never used, or lower the `inject` budgets."},
    {"active facts neither used nor supported for 30 days", 0, 0.4,
     "Run `gitmem dream --force-lint`, and confirm the old facts that still hold."},
}};

metric measure(metric_kind kind, std::size_t part, std::size_t whole) {
  const auto& [meaning, low, high, advice] = standards.at(static_cast<std::size_t>(kind));
  metric measured{kind, part, whole, std::string{meaning}, low, high};
  // An open conflict needs a person however few facts there are; a small memory needs nobody.
  const bool can_judge = whole >= fewest_to_judge || kind == metric_kind::contradiction_rate;
  const bool is_low = measured.value() < low && kind != metric_kind::hot_tier_utilisation;
  if (can_judge && (is_low || measured.value() > high))
    measured.advice = advice;
  return measured;
}

metric measure(metric_kind kind, strings ids, std::size_t whole) {
  auto measured = measure(kind, ids.size(), whole);
  measured.ids = std::move(ids);
  return measured;
}

result<std::set<std::string>> ids_ever_said(const repo_ref& repo) {
  GITMEM_TRY(const auto records, storage::read_records(repo.root / recall::audit_log));
  std::set<std::string> ids;
  for (const auto& record : records)
    if (record["reason"].is_text())  // 0.9.2 gave none, and counted its uses elsewhere.
      ids.insert(record["fact_id"].text());
  return ids;
}

}  // namespace

double metric::value() const {
  const auto ratio = whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  return std::round(ratio * 1000) / 1000;
}

const metric& health_report::operator[](metric_kind kind) const {
  return metrics.at(static_cast<std::size_t>(kind));
}

bool health_report::is_ok() const {
  return std::ranges::all_of(metrics, [](const metric& each) { return each.advice.empty(); });
}

result<health_report> assess_health(const storage::memory& memory, const workspace& where) {
  const auto repo = where.repo();
  GITMEM_TRY(auto facts, memory.facts({}));
  GITMEM_TRY(const auto usage, storage::usage::read(repo));
  GITMEM_TRY(const auto said, ids_ever_said(repo));
  GITMEM_TRY(const auto leading, dream::finish::leading_facts(memory, {}, repo.kind, where));
  std::set<std::string> active;
  for (const auto& item : facts)
    active.insert(item.id);
  std::erase_if(facts, [&](const fact& item) { return item.place.repo != repo.kind; });

  const auto those = [&](auto holds) {
    strings ids;
    for (const auto& item : facts)
      if (holds(item))
        ids.push_back(item.id);
    return ids;
  };
  const auto in_conflict = those([&](const fact& item) {
    return std::ranges::any_of(item.conflicts_with, [&](auto& id) { return active.contains(id); });
  });
  const auto is_strong = [](const fact& item) { return item.strength >= strength::supported; };
  const auto unbacked = those([&](auto& item) {
    return is_strong(item) && !dream::lint::is_backed(item) && item.support.size() < 2;
  });
  const auto superseding = those([](const fact& item) { return !item.supersedes.empty(); });
  // That a rule was kept seldom shows in a transcript.
  const auto was_said = [&](const fact& item) {
    return said.contains(item.id) && item.kind != fact_kind::rule;
  };
  const auto used =
      those([&](auto& item) { return was_said(item) && usage.of(item.id).sessions > 0; });
  const auto stale = those([&](const fact& item) {
    return days_between(std::max(last_supported(item), usage.of(item.id).last), where.now) >
           days_to_go_stale;
  });
  using enum metric_kind;
  const auto hot = dream::finish::choose_hot_tier(leading, where.settings);
  auto hot_tier =
      measure(hot_tier_utilisation, hot.tokens,
              static_cast<std::size_t>(std::max(0, where.settings.hot_tier_max_tokens)));
  std::ranges::transform(hot.facts, std::back_inserter(hot_tier.ids), &fact::id);
  return health_report{repo.root,
                       {measure(contradiction_rate, in_conflict, facts.size()),
                        measure(entrenchment_index, unbacked, those(is_strong).size()),
                        measure(fact_churn_rate, superseding, facts.size()), hot_tier,
                        measure(injection_precision, used, those(was_said).size()),
                        measure(staleness_ratio, stale, facts.size())}};
}

}  // namespace gitmem::report
