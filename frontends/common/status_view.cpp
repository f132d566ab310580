#include "frontends/common/status_view.hpp"

#include "config/projects.hpp"
#include "frontends/common/history_view.hpp"
#include "storage/os/files.hpp"

namespace gitmem::inline common {

std::string how_to_get_facts(const workspace& where) {
  if (!storage::is_folder(where.home.root))
    return "'gitmem setup' connects your agents, and learns from their transcripts.";
  const auto others = where.has_project() ? 0 : config::list_slugs(where.home).size();
  return others > 0
             ? format("'gitmem projects' lists {} elsewhere, and --project NAME acts in one.",
                      counted(others, "project"))
             : "Facts are learned as your agents work here, and 'gitmem remember' saves one.";
}

json status_json(const report::store_status& status) {
  const auto& hot_tier = status.health[report::metric_kind::hot_tier_utilisation];
  json::members members{{"slug", json::text_or_null(status.slug)},
                        {"repo", status.slug.empty() ? json{} : json{status.health.repo.string()}},
                        {"enabled", status.enabled},
                        {"fact_count", status.facts},
                        {"facts", status.facts},
                        {"active_fact_count", status.active_facts},
                        {"user_fact_count", status.user_facts},
                        {"draft_count", status.drafts},
                        {"tombstones", status.tombstones},
                        {"session_count", status.sessions},
                        {"pending_session_count", status.undreamed_sessions},
                        {"last_dream", status.last_dream},
                        {"conventions_present", status.has_conventions},
                        {"hot_tier_tokens", hot_tier.part},
                        {"hot_tier_max", hot_tier.whole},
                        {"hot_tier_pct", static_cast<int>(100 * hot_tier.value())},
                        {"quarantine", json::object({{"count", status.quarantined}})},
                        {"unreadable_count", status.unreadable_lines}};
  append_all(members, totals_members(status.past));
  append_all(members, report::health_members(status.health));
  return json::object(members);
}

}  // namespace gitmem::inline common
