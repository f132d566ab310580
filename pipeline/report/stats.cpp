#include "pipeline/report/stats.hpp"

#include <numeric>

#include "config/stats_settings.hpp"

namespace gitmem::report {
namespace {

using storage::counter;

json breakdown_json(const activity& sums, counter what) {
  const auto& parts = sums.by_detail(what);
  return json::object({parts.begin(), parts.end()});
}

json::members headline_of(const activity& sums) {
  return {{"lookups", sums.total(counter::lookup)}, {"answered", sums.total(counter::answered)},
          {"said", sums.total(counter::said)},      {"tokens", sums.total(counter::tokens)},
          {"used", sums.total(counter::used)},      {"dreams", sums.total(counter::dream)}};
}

json series_json(const auto& series, const std::string& key) {
  return json::array(series, [&](const auto& entry) {
    auto members = headline_of(entry.second);
    members.emplace(members.begin(), key, entry.first);
    return json::object(members);
  });
}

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

json::members stats_members(const stats& counted) {
  const auto& whole = counted.whole;
  json::members members{{"enabled", counted.enabled},
                        {"days", counted.query.days},
                        {"project", json::text_or_null(counted.query.project)}};
  append_all(members, headline_of(whole));
  members.insert(members.end(),
                 {{"lookups_by", breakdown_json(whole, counter::lookup)},
                  {"answered_by", breakdown_json(whole, counter::answered)},
                  {"said_by", breakdown_json(whole, counter::said)},
                  {"curator", breakdown_json(whole, counter::curator)},
                  {"curator_reasons", breakdown_json(whole, counter::curator_reason)},
                  {"dream_changes", breakdown_json(whole, counter::dream_change)},
                  {"spend", providers::spend_json(counted.spend)},
                  {"by_day", series_json(counted.by_day, "date")},
                  {"by_project", series_json(counted.by_project, "project")}});
  return members;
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
