#include "pipeline/report/activity.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include "pipeline/recall/audit.hpp"
#include "pipeline/report/fact_list.hpp"
#include "storage/codec/records.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/state/usage.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t days_charted = 30;
constexpr std::size_t days_in_a_week = 7;
constexpr std::size_t most_in_overview = 8;

saying decode_saying(const json& record) {
  return {.time = record["ts"].time().value_or(timestamp{}),
          .id = record["fact_id"].text(),
          .moment = record["injection_point"].text(),
          .agent = record["tool"].text(),
          .session = record["session_id"].text(),
          .reason = record["reason"].text(),
          .source = record["source_path"].text(),
          .tokens = static_cast<std::size_t>(
              std::max<std::int64_t>(record["token_count"].integer().value_or(0), 0)),
          .text = record["text"].text()};
}

/// An audit is in order of time, so it is read from its end, and only as far as needed.
std::vector<saying> last_sayings(std::string_view audit, const saying_query& query) {
  std::vector<saying> found;
  const auto lines = lines_of(audit);
  for (auto line = lines.rbegin(); line != lines.rend() && found.size() < query.limit; ++line) {
    if (!contains(*line, query.id))
      continue;
    auto said = decode_saying(json::parse_or_null(*line));
    if (said.id.empty() || (!query.id.empty() && said.id != query.id))
      continue;
    if (said.time < query.since)
      break;
    found.push_back(std::move(said));
  }
  return found;
}

/// Counts events into the days that end with today.
class day_tally {
 public:
  explicit day_tally(timestamp now) : days(days_charted) {
    auto day = std::chrono::floor<std::chrono::days>(now);
    for (auto& each : std::views::reverse(days))
      each.day = std::exchange(day, day - std::chrono::days{1});
  }

  timestamp start() const { return days.front().day; }

  /// Returns whether it falls into the days. A time in the future counts as today.
  bool count(timestamp time, std::size_t day_figures::* figure) {
    if (time < start())
      return false;
    const auto place = static_cast<std::size_t>((time - start()) / std::chrono::days{1});
    ++(days[std::min(place, days.size() - 1)].*figure);
    return true;
  }

  std::vector<day_figures> days;
};

std::vector<helpful_fact> most_helpful(const std::map<std::string, day_figures>& by_fact,
                                       const source& from) {
  std::vector<std::pair<std::string, day_figures>> ranked{by_fact.begin(), by_fact.end()};
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& each) {
    return std::pair{each.second.used, each.second.said};
  });
  std::vector<helpful_fact> helped;
  for (auto each = ranked.begin(); each != ranked.end() && helped.size() < most_in_overview; ++each)
    if (auto card = card_with_id(each->first, from))
      helped.push_back({std::move(*card), each->second.said, each->second.used});
  return helped;
}

}  // namespace

result<std::vector<saying>> read_sayings(const saying_query& query, const workspace& where) {
  std::vector<saying> found;
  for (const auto& repo : storage::repos_of(where))
    for (const auto* generation : {"", ".1"}) {
      GITMEM_TRY(const auto audit, storage::read_file_or_empty(
                                       repo.root / format("{}{}", recall::audit_log, generation)));
      append_all(found, last_sayings(audit, query));
    }
  std::ranges::stable_sort(found, std::greater{}, &saying::time);
  keep_first(found, query.limit);
  return found;
}

result<std::vector<saying>> read_uses(timestamp since, const workspace& where) {
  std::vector<saying> found;
  for (const auto& repo : storage::repos_of(where)) {
    GITMEM_TRY(const auto records, storage::read_records(repo.root / storage::usage_log));
    for (const auto& use : records)
      if (const auto time = use["ts"].time().value_or(timestamp{}); time >= since)
        found.push_back({.time = time,
                         .id = use["id"].text(),
                         .session = use["session"].text(),
                         .reason = use["reason"].text()});
  }
  std::ranges::stable_sort(found, std::greater{}, &saying::time);
  return found;
}

result<overview> take_overview(const source& from) {
  day_tally tally{from.where.now};
  std::size_t known = 0;
  GITMEM_TRY(const auto stores, open_catalogs(from.where));
  for (const auto& store : stores)
    for (const auto& each : store.list({}))
      known += tally.count(each.created, &day_figures::learned) ? 0U : 1U;

  std::map<std::string, day_figures> by_fact;
  GITMEM_TRY(const auto sayings, read_sayings({.since = tally.start()}, from.where));
  for (const auto& said : sayings)
    if (tally.count(said.time, &day_figures::said))
      ++by_fact[said.id].said;
  GITMEM_TRY(const auto uses, read_uses(tally.start(), from.where));
  for (const auto& use : uses)
    if (tally.count(use.time, &day_figures::used))
      ++by_fact[use.id].used;

  overview seen{.days = std::move(tally.days), .helped = most_helpful(by_fact, from)};
  for (auto& day : seen.days)
    day.facts = known += day.learned;
  seen.week = {seen.days[days_charted - days_in_a_week].day, known};
  for (const auto& day : std::span{seen.days}.last(days_in_a_week)) {
    seen.week.learned += day.learned;
    seen.week.said += day.said;
    seen.week.used += day.used;
  }
  GITMEM_TRY(
      seen.learned,
      cards_for({.order = storage::fact_order::newest_first, .limit = most_in_overview}, from));
  return seen;
}

}  // namespace gitmem::report
