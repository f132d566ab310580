#include "pipeline/dream/prune/prune.hpp"

#include <cmath>

#include "messages/requests/review.hpp"
#include "pipeline/dream/prune/shared_rules.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/needs.hpp"
#include "pipeline/facts/principles.hpp"
#include "pipeline/facts/trust.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::dream::prune {
namespace {

/// Up to this many facts, looking at all of them costs less than the dream's commit does.
constexpr std::size_t few_facts = 1000;
constexpr double days_to_settle = 1;
constexpr double days_a_draft_waits = 90;

double idle_days(const fact& item, const storage::fact_use& use, timestamp now) {
  return std::max(0.0, days_between(std::max(last_supported(item), use.last), now));
}

/// A fact may be learned long after its evidence, and gets its time from then on.
double days_stored(const fact& item, timestamp now) {
  return days_between(item.revised ? item.revised->time : item.created, now);
}

bool can_decay(const fact& item) {
  return item.kind != fact_kind::rule && item.guard.empty() &&
         item.place.shelf != fact_shelf::principles && item.superseded_by.empty();
}

/// Whether this dream can afford to look at every fact, and not only at the open tasks.
result<bool> can_weigh_all(const gather::gathered& dream, const storage::memory& memory) {
  GITMEM_TRY(const auto files, memory.totals(repo_kind::project));
  std::size_t count = 0;
  for (const auto& file : files)
    count += file.facts;
  return dream.full_pass || count <= few_facts;
}

/// Work in progress that has led a session becomes an ordinary fact.
result<void> end_work_in_progress(const strings& ids, const storage::memory& memory,
                                  facts::fact_edits& edits) {
  for (const auto& id : ids) {
    GITMEM_TRY(auto stored, memory.facts({.id = id}));
    for (const auto& item : edits.revised(std::move(stored))) {
      auto after = item;
      std::erase(after.tags, tag::work_in_progress);
      edits.revise(item, std::move(after));
    }
  }
  return {};
}

void follow_moved_code(const std::vector<fact>& facts, const workspace& where,
                       facts::fact_edits& edits) {
  for (const auto& item : facts)
    if (is_active(item) && !item.anchor && facts::is_stale(item, where)) {
      auto after = item;
      facts::follow_moved_needs(after, where);
      if (after != item)
        edits.revise(item, std::move(after));
    }
}

}  // namespace

double retention(const fact& item, const storage::fact_use& use, const workspace& where) {
  const auto& weights = where.settings;
  const auto recency = std::exp(-weights.decay_lambda * idle_days(item, use, where.now));
  return (weights.retention_strength * item.strength) + (weights.retention_recency * recency) +
         (weights.retention_usage * static_cast<double>(use.sessions)) +
         (weights.retention_verification * facts::verification_score(item));
}

fate fate_of(const fact& item, const storage::fact_use& use, const workspace& where) {
  const auto& settings = where.settings;
  const auto idle = idle_days(item, use, where.now);
  const auto stored = days_stored(item, where.now);
  if (item.place.shelf == fact_shelf::quarantine)
    return fate::stays;
  if (item.place.shelf == fact_shelf::drafts)
    return stored > days_a_draft_waits && !is_confirmed(item) ? fate::dropped : fate::stays;
  if (is_open_task(item))
    return idle > settings.abandon_days && is_active(item) ? fate::abandoned : fate::stays;
  if (is_confirmed(item))
    return fate::stays;
  const bool has_decayed = can_decay(item) &&
                           std::min(idle, stored) >= settings.prune_min_age_days &&
                           retention(item, use, where) < settings.prune_threshold;
  if (has_decayed || (item.expires && *item.expires <= where.now))
    return fate::dropped;
  const bool has_survived = item.status == consolidation::fragile && is_active(item) &&
                            stored >= days_to_settle && item.conflicts_with.empty();
  return has_survived ? fate::settles : fate::stays;
}

result<facts::fact_edits> prune(facts::fact_edits edits, const gather::gathered& dream) {
  if (!dream.skipped.empty())
    return edits;
  for (const auto& id : dream.deleted_by_hand)
    if (const auto* edit = edits.find(id); edit != nullptr && edit->after && !edit->before)
      edits.remove(fact{*edit->after}, removal_reason::forget);

  GITMEM_TRY(const auto usage, storage::usage::read(dream.where.repo()));
  GITMEM_TRY(const auto memory, storage::memory::open(dream.where));
  GITMEM_TRY(const bool weighs_all, can_weigh_all(dream, memory));
  GITMEM_TRY(auto stored,
             memory.facts(weighs_all ? storage::fact_query{.state = storage::standing::any}
                                     : storage::fact_query{.open_tasks = true},
                          repo_kind::project));
  auto facts = edits.applied_to(std::move(stored));
  for (const auto& item : facts) {
    const auto verdict = fate_of(item, usage.of(item.id), dream.where);
    // What this dream has just written is not old, but a task that it read of may be.
    if (verdict == fate::stays || (edits.find(item.id) != nullptr && verdict != fate::abandoned))
      continue;
    if (verdict == fate::dropped) {
      edits.remove(item, removal_reason::prune);
      continue;
    }
    auto after = item;
    if (verdict == fate::abandoned)
      after.task = task_status::abandoned;
    else
      after.status = consolidation::stable;
    edits.revise(item, std::move(after));
  }
  follow_moved_code(edits.revised(facts), dream.where, edits);
  GITMEM_CHECK(promote_shared_rules(edits, dream.where));
  if (weighs_all)
    GITMEM_CHECK(
        facts::propose_principles(edits.revised(std::move(facts)), usage, dream.where, edits));
  GITMEM_CHECK(end_work_in_progress(dream.led_a_session, memory, edits));
  GITMEM_CHECK(facts::cancel_undone(edits, dream.where.repo()));
  return edits;
}

}  // namespace gitmem::dream::prune
