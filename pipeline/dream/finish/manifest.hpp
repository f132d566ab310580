#pragma once

#include <map>
#include <vector>

#include "config/json.hpp"
#include "storage/index/query.hpp"

/// The manifest of a repo's topics.
namespace gitmem::dream::finish {

/// How much memory knows of one topic, over all its files.
struct topic_summary {
  std::size_t facts = 0;  ///< Superseded ones too.
  std::size_t active = 0;
  std::size_t fragile = 0;
  std::size_t strength_sum = 0;
  std::size_t gap_signals = 0;
  timestamp newest;

  double average_strength() const;
  double fragile_ratio() const;
  /// At least half of what is known has yet to prove itself.
  bool is_hotspot() const;
  /// Agents have missed things here, and little is known even now.
  bool is_gap() const;
};

using topic_summaries = std::map<std::string, topic_summary>;

/// Leaves out drafts, quarantine and secrets.
result<topic_summaries> summarise_topics(const std::vector<storage::file_totals>& files,
                                         const repo_ref& repo);

// The entries of `meta/manifest.json`.
json::members manifest_entry(const topic_summary& summary);
json hotspot_entry(const std::string& topic, const topic_summary& summary);
json gap_entry(const std::string& topic, const topic_summary& summary);

std::string render_manifest(const topic_summaries& topics, const std::vector<fact>& anchored,
                            timestamp now);

}  // namespace gitmem::dream::finish
