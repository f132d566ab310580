#include "pipeline/dream/finish/manifest.hpp"

#include <cmath>
#include <set>

#include "pipeline/dream/gather/gaps.hpp"

namespace gitmem::dream::finish {
namespace {

constexpr double hotspot_ratio = 0.5;
constexpr std::size_t facts_that_close_a_gap = 3;

double rounded_ratio(std::size_t part, std::size_t whole) {
  return whole == 0
             ? 0
             : std::round(100 * static_cast<double>(part) / static_cast<double>(whole)) / 100;
}

}  // namespace

double topic_summary::average_strength() const {
  return rounded_ratio(strength_sum, active);
}

double topic_summary::fragile_ratio() const {
  return rounded_ratio(fragile, active);
}

bool topic_summary::is_hotspot() const {
  return fragile_ratio() >= hotspot_ratio;
}

bool topic_summary::is_gap() const {
  return gap_signals > 0 && active < std::max(gap_signals, facts_that_close_a_gap);
}

result<topic_summaries> summarise_topics(const std::vector<storage::file_totals>& files,
                                         const repo_ref& repo) {
  topic_summaries topics;
  for (const auto& file : files) {
    if (file.facts == 0 || !is_active({.place = file.place}) ||
        file.place.scope == fact_scope::project_secret)
      continue;
    auto& topic = topics[file.place.topic];
    topic.facts += file.facts;
    topic.active += file.active;
    topic.fragile += file.fragile;
    topic.strength_sum += file.strength_sum;
    topic.newest = std::max(topic.newest, file.newest);
  }
  GITMEM_TRY(const auto gaps, gather::count_gaps(repo));
  for (const auto& [topic, signals] : gaps)
    topics[topic].gap_signals = signals;
  return topics;
}

json::members manifest_entry(const topic_summary& summary) {
  return {{"avg_strength", summary.average_strength()},
          {"fact_count", summary.facts},
          {"fragile_count", summary.fragile},
          {"last_updated", summary.facts == 0 ? json{} : json{iso_date(summary.newest)}}};
}

json hotspot_entry(const std::string& topic, const topic_summary& summary) {
  return json::object({{"fragile_ratio", summary.fragile_ratio()},
                       {"reason", format("{} of {} still fragile", summary.fragile,
                                         counted(summary.active, "fact"))},
                       {"topic", topic}});
}

json gap_entry(const std::string& topic, const topic_summary& summary) {
  return json::object(
      {{"fact_count", summary.active},
       {"gap_signals", summary.gap_signals},
       {"reason", format("{} and only {}", counted(summary.gap_signals, "gap signal"),
                         counted(summary.active, "fact"))},
       {"topic", topic}});
}

std::string render_manifest(const topic_summaries& topics, const std::vector<fact>& anchored,
                            timestamp now) {
  json::members entries;
  std::vector<json> hotspots;
  std::vector<json> gaps;
  for (const auto& [topic, summary] : topics) {
    if (summary.facts > 0)
      entries.emplace_back(topic, json::object(manifest_entry(summary)));
    if (summary.is_hotspot())
      hotspots.push_back(hotspot_entry(topic, summary));
    if (summary.is_gap())
      gaps.push_back(gap_entry(topic, summary));
  }
  std::set<std::string> modules;
  for (const auto& item : anchored)
    if (item.anchor && fs::path{item.anchor->path}.has_parent_path())
      modules.insert(fs::path{item.anchor->path}.parent_path());
  return json::object({{"knowledge_gaps", json::array(gaps)},
                       {"last_rebuilt", iso_time(now)},
                       {"modules_seen", strings{modules.begin(), modules.end()}},
                       {"topics", json::object(entries)},
                       {"uncertainty_hotspots", json::array(hotspots)}})
      .pretty();
}

}  // namespace gitmem::dream::finish
