#include "pipeline/report/stats.hpp"

#include <numeric>

#include "config/settings.hpp"

namespace gitmem::report {
namespace {

using storage::counter;

}  // namespace

void activity::add(const storage::count& counted) {
  sums_.at(static_cast<std::size_t>(counted.what))[std::string{counted.detail}] += counted.amount;
}

const activity::breakdown& activity::by_detail(counter what) const {
  return sums_.at(static_cast<std::size_t>(what));
}

std::size_t activity::total(counter what) const {
  const auto& parts = by_detail(what);
  return std::accumulate(parts.begin(), parts.end(), std::size_t{0},
                         [](std::size_t sum, const auto& part) { return sum + part.second; });
}

result<stats> read_stats(const stats_query& query, const workspace& where) {
  constexpr std::size_t most_days = 10'000;
  if (query.days == 0U)
    return fail(errc::usage, "the number of days is 0; give 1 for today alone");
  const auto days = static_cast<int>(std::min(query.days.value_or(most_days), most_days));
  stats found{query, where.settings.of<config::stats_settings>().enabled};
  GITMEM_CHECK(storage::visit_counts(
      where.home, iso_date(where.now - std::chrono::days{days - 1}),
      [&](const std::string& date, std::string_view project, const storage::count& counted) {
        if (!query.project.empty() && project != query.project)
          return;
        found.whole.add(counted);
        found.by_day[date].add(counted);
        if (!project.empty())
          found.by_project[std::string{project}].add(counted);
      }));
  found.spend =
      providers::read_spend(where.home).since(iso_date(where.now - std::chrono::days{days - 1}));
  return found;
}

void count_dream(const dream_report& report, const workspace& where) {
  if (!report.skipped.empty() || (report.sessions == 0 && report.changes.empty()))
    return;
  std::vector<storage::count> counts{{counter::dream}};
  for (const auto kind : all_of<change_kind>())
    counts.push_back(
        {counter::dream_change, name(kind),
         static_cast<std::size_t>(std::ranges::count(report.changes, kind, &fact_change::kind))});
  storage::add_counts(counts, where);
}

}  // namespace gitmem::report
