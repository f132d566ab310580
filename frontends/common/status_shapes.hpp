#pragma once

#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/history_shapes.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "pipeline/report/brief.hpp"
#include "pipeline/report/project_summary.hpp"
#include "pipeline/report/repeats.hpp"
#include "pipeline/report/stats.hpp"
#include "pipeline/report/store_status.hpp"

/// The JSON of how memory stands: its counts, health and use, and a project's brief.
namespace gitmem::inline common {

GITMEM_SHAPE(report::metric, ("value", it.value()), ("status", it.advice.empty() ? "ok" : "warn"),
             ("count", it.part), ("total", it.whole), healthy_min, healthy_max, meaning,
             ("advice", or_null(it.advice)))

struct health_view : report::health_report {
  std::map<std::string_view, report::metric> by_name() const {
    std::map<std::string_view, report::metric> named;
    for (const auto& each : metrics)
      named[name(each.kind)] = each;
    return named;
  }
  /// A line for each metric that is out of its range.
  strings complaints(auto line_for) const {
    strings lines;
    for (const auto& each : metrics)
      if (!each.advice.empty())
        lines.push_back(line_for(each));
    return lines;
  }
  static std::string flag(const report::metric& each) {
    return format("{}: {} of {} {}", name(each.kind), each.part, each.whole, each.meaning);
  }
};
GITMEM_SHAPE(health_view, ("ok", it.is_ok()), ("flags", it.complaints(health_view::flag)),
             ("advice", it.complaints(std::mem_fn(&report::metric::advice))),
             ("metrics", it.by_name()))
GITMEM_SHAPE(report::health_report, repo, (health_view{it}))

struct hot_tier_view : report::metric {};
GITMEM_SHAPE(hot_tier_view, ("hot_tier_tokens", it.part), ("hot_tier_max", it.whole),
             ("hot_tier_pct", static_cast<int>(100 * it.value())))

GITMEM_SHAPE(report::store_status, ("slug", or_null(it.slug)),
             ("repo", or_null(it.slug.empty() ? "" : it.health.repo.native())), enabled,
             ("fact_count", it.facts), ("active_fact_count", it.active_facts),
             ("user_fact_count", it.user_facts), ("draft_count", it.drafts), tombstones,
             ("session_count", it.sessions), ("pending_session_count", it.undreamed_sessions),
             last_dream, ("conventions_present", it.has_conventions),
             (hot_tier_view{it.health[report::metric_kind::hot_tier_utilisation]}),
             ("quarantine", count_view{it.quarantined}), ("unreadable_count", it.unreadable_lines),
             (it.past), (health_view{it.health}))

GITMEM_SHAPE(report::activity, ("lookups", it.total(storage::counter::lookup)),
             ("answered", it.total(storage::counter::answered)),
             ("said", it.total(storage::counter::said)),
             ("tokens", it.total(storage::counter::tokens)),
             ("used", it.total(storage::counter::used)),
             ("dreams", it.total(storage::counter::dream)))

/// The activity of one day or project, which is named under `key`.
struct activity_view {
  const std::pair<const std::string, report::activity>& entry;
  std::string_view key;
};
GITMEM_SHAPE(activity_view, (it.key, it.entry.first), (it.entry.second))

GITMEM_SHAPE(report::repeat, fact_id,
             ("kind", it.kind == fact_kind::fix ? "mistake" : "instruction"), text, sessions, last,
             sessions_since, ("stopped", it.has_stopped))
GITMEM_SHAPE(report::stats, enabled, ("days", it.query.days),
             ("project", or_null(it.query.project)), (it.whole),
             ("lookups_by", it.whole.by_detail(storage::counter::lookup)),
             ("answered_by", it.whole.by_detail(storage::counter::answered)),
             ("said_by", it.whole.by_detail(storage::counter::said)),
             ("curator", it.whole.by_detail(storage::counter::curator)),
             ("curator_reasons", it.whole.by_detail(storage::counter::curator_reason)),
             ("dream_changes", it.whole.by_detail(storage::counter::dream_change)),
             ("spend", providers::spend_json(it.spend)),
             ("by_day", encoded_as<activity_view>(it.by_day, "date")),
             ("by_project", encoded_as<activity_view>(it.by_project, "project")))

struct stats_with_repeats_view {
  const report::stats& counts;
  const std::vector<report::repeat>& repeats;
};
GITMEM_SHAPE(stats_with_repeats_view, (it.counts), repeats)

struct overview_view {
  const report::store_status& status;
  const report::episode_list& work;
  const std::vector<fact>& newest_facts;
};
GITMEM_SHAPE(overview_view, status, work, ("newest_facts", encoded_as<rival_view>(it.newest_facts)))

struct stats_reset_view {
  std::string project;
};
GITMEM_SHAPE(stats_reset_view, ("reset", true), ("project", or_null(it.project)))

struct status_with_stats_view {
  const report::store_status& status;
  const report::stats& stats;
};
GITMEM_SHAPE(status_with_stats_view, (it.status), stats)

struct project_view : report::project_summary {
  const workspace& where;
};
GITMEM_SHAPE(project_view, ("name", it.project.slug),
             ("path", or_null(it.project.checkout.native())),
             ("repo", it.where.home.project_repo(it.project.slug).root),
             ("current", it.project.slug == it.where.project.slug), facts, notes, sessions,
             ("last_active", or_null(it.last_date())), ("sealed", it.is_sealed()),
             ("enabled", it.settings.enabled))

struct seal_view {
  std::string name;
  bool sealed = false;
};
GITMEM_SHAPE(seal_view, name, sealed)

struct brief_view : report::brief {
  std::string project;
};
GITMEM_SHAPE(brief_view, project, ("content", it.text), ("bytes", it.text.size()), max_bytes,
             entries, shortened, ("truncated", it.shortened > 0 || !it.left_out.empty()),
             ("left_out", json::object({it.left_out.begin(), it.left_out.end()})))

}  // namespace gitmem::inline common
