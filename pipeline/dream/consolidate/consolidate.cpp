#include "pipeline/dream/consolidate/consolidate.hpp"

#include <algorithm>

#include "pipeline/dream/consolidate/consolidator.hpp"
#include "pipeline/dream/consolidate/recurrence.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::dream::consolidate {
namespace {

/// An earlier release may have worded a fact otherwise, and so given it another id. What was
/// dismissed then is known by the time in its id, which is that of the person's message.
result<extract::findings> without_dismissed(extract::findings found, const repo_ref& repo) {
  std::vector<extract::suggestion> kept;
  for (auto& each : found.suggestions) {
    if (each.does != extract::effect::asserts)
      continue;
    GITMEM_TRY(const auto removals, storage::removals_from(each.proposed.created, repo));
    if (std::ranges::all_of(removals, [&](const storage::recorded_removal& removal) {
          return removal.reason == removal_reason::retract || removal.id == each.proposed.id;
        }))
      kept.push_back(std::move(each));
  }
  found.suggestions = std::move(kept);
  return found;
}

/// Returns what stores the candidates.
result<std::vector<operation>> weigh_sightings(const std::vector<extract::findings>& found,
                                               const gather::gathered& dream, consolidator& work) {
  if (found.empty())
    return {};
  GITMEM_TRY(auto known, candidates::read(dream.where, found));
  for (const auto& session : found)
    known.replace(session.session, session.sightings, session.whole_from);
  for (const auto& session : found)
    known.note_successes(session);
  GITMEM_TRY(const auto redact, redact::redactor::of(dream.where));
  for (const auto& [id, sightings] : known.changed()) {
    auto wanted = fact_of(id, sightings, dream, known.meanings());
    // A pattern or a secret may have been set since the words were kept.
    if (wanted && redact(wanted->text) != wanted->text)
      wanted.reset();
    GITMEM_CHECK(work.take_candidate(id, std::move(wanted), known.is_in_doubt(id)));
  }
  return std::vector<operation>{std::move(known).store()};
}

}  // namespace

result<consolidated> consolidate(const std::vector<extract::findings>& found,
                                 const gather::gathered& dream) {
  if (!dream.skipped.empty())
    return consolidated{};
  const auto& where = dream.where;
  GITMEM_TRY(auto memory, storage::memory::open(where));
  GITMEM_TRY(auto buried, storage::graveyard::read(where.repo(), where.now));
  GITMEM_TRY(auto buried_by_user, storage::graveyard::read(where.repo(repo_kind::user), where.now));
  consolidator work{where, std::move(memory), {std::move(buried), std::move(buried_by_user)}};
  work.resume(dream.under_review);
  GITMEM_CHECK(work.write_back_hand_edits());

  // A withdrawal or a report of finished work must come after what it ends.
  std::vector<const extract::findings*> in_order;
  for (const auto& session : found)
    in_order.push_back(&session);
  std::ranges::stable_sort(in_order, {}, [](const extract::findings* session) {
    return session->suggestions.empty() ? timestamp{}
                                        : session->suggestions.front().proposed.created;
  });
  const auto arrived = storage::arrived_sessions(where.repo());
  for (const auto* session : in_order)
    if (arrived.contains(session->session)) {
      GITMEM_CHECK(work.take_arrived(*session));
    } else if (dream.read_before.contains(session->session)) {
      GITMEM_TRY(const auto kept, without_dismissed(*session, where.repo()));
      GITMEM_CHECK(work.take(kept));
    } else {
      GITMEM_CHECK(work.take(*session));
    }
  GITMEM_TRY(auto bookkeeping, weigh_sightings(found, dream, work));
  for (auto proposal : dream.proposals) {
    facts::annotate(proposal);
    GITMEM_CHECK(work.assert_fact(std::move(proposal)));
  }
  for (const auto& proposal : dream.model_proposals)
    GITMEM_CHECK(work.take(proposal));
  for (const auto& ruling : dream.rulings)
    GITMEM_CHECK(work.follow(ruling));
  return consolidated{std::move(work).take_edits(), std::move(bookkeeping)};
}

}  // namespace gitmem::dream::consolidate
