#include "pipeline/facts/principles.hpp"

#include <set>

#include "messages/base/id.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::facts {
namespace {

constexpr std::size_t sessions_of_a_principle = 3;
constexpr double days_of_a_principle = 14;
constexpr std::string_view principle_reason = "reason:principle";

std::size_t sessions_behind(const fact& item) {
  std::set<std::string> sessions{item.from.sessions.begin(), item.from.sessions.end()};
  for (const auto& seen : item.support)
    sessions.insert(seen.session);
  return sessions.size();
}

/// A port or a command is true for a while, and is no principle however often it comes up.
bool could_be_principle(const fact& item) {
  return (item.kind == fact_kind::rule || item.kind == fact_kind::decision) && is_active(item) &&
         item.place.scope == fact_scope::project && item.place.shelf == fact_shelf::facts &&
         item.conflicts_with.empty() && !item.expires && has_earned_its_place(item) &&
         point_of(item.text) == item.text && !contains(item.tags, tag::untrusted);
}

fact proposal_for(const fact& item, timestamp now) {
  fact draft{.id = derived_id(item.created, "principle " + wording_key(item.text)),
             .text = item.text,
             .place = item.place,
             .kind = item.kind,
             .strength = item.strength,
             .source = source_type::dream_consolidation,
             .applies_to = item.applies_to,
             .tags = {std::string{principle_reason}},
             .from = {.tool = "gitmem", .extracted_by = "principles", .session = item.from.session},
             .created = now};
  draft.place.shelf = fact_shelf::drafts;
  draft.strength = std::min(draft.strength, strength::supported);
  return draft;
}

}  // namespace

strings lacks_for_principle(const fact& item, const storage::fact_use& use, timestamp now) {
  strings lacks;
  if (const auto sessions = std::max(sessions_behind(item), use.sessions);
      sessions < sessions_of_a_principle)
    lacks.push_back(
        format("{} sessions that state or use it (it has {})", sessions_of_a_principle, sessions));
  if (item.strength < strength::supported)
    lacks.push_back(format("strength {} (it has {})", strength::supported, item.strength));
  if (const auto age = days_between(item.created, now); age < days_of_a_principle)
    lacks.push_back(
        format("an age of {} days (it has {})", days_of_a_principle, static_cast<int>(age)));
  return lacks;
}

bool proposes_principle(const fact& draft) {
  return contains(draft.tags, principle_reason);
}

result<void> propose_principles(const std::vector<fact>& facts, const storage::usage& usage,
                                const workspace& where, fact_edits& edits) {
  std::map<std::string, fact> due;
  for (const auto& item : facts)
    if (could_be_principle(item) &&
        lacks_for_principle(item, usage.of(item.id), where.now).empty()) {
      auto draft = proposal_for(item, where.now);
      due.emplace(draft.id, draft);
    }
  for (const auto& item : facts)
    if (proposes_principle(item) && due.erase(item.id) == 0)
      edits.remove(item, removal_reason::retract);
  if (due.empty())
    return {};
  GITMEM_TRY(const auto declined, storage::graveyard::read(where.repo(), where.now));
  std::set<std::string> drafted;
  for (const auto& item : facts)
    if (item.place.shelf == fact_shelf::drafts)
      drafted.insert(wording_key(item.text));
  for (auto& [id, draft] : due)
    if (!declined.holds(draft) && edits.find(id) == nullptr &&
        drafted.insert(wording_key(draft.text)).second)
      edits.add(std::move(draft));
  return {};
}

}  // namespace gitmem::facts
