#include "pipeline/facts/undo.hpp"

#include <algorithm>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/restatements.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/relations.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

/// Empty if none is named and there is none.
result<std::string> choose_dream(std::string_view part, const repo_ref& repo) {
  auto ids = facts::logged_dream_ids(repo);
  const auto wanted = lower(trim(part));
  if (wanted.empty())
    return ids.empty() ? "" : ids.back();
  std::erase_if(ids, [&](const std::string& id) { return !contains(lower(id), wanted); });
  if (ids.empty())
    return fail(errc::not_found,
                "no dream '{}' can be taken back; `gitmem history` lists those that can",
                one_line(part));
  if (ids.size() > 1)
    return fail(errc::invalid, "'{}' is part of several dreams' ids; give more of it",
                one_line(part));
  return ids.front();
}

}  // namespace

result<decision<undo_report>> decide(const undo_request& request, const workspace& where) {
  if (!request.dry_run)
    GITMEM_CHECK(facts::require_person(where, "take a dream back"));
  GITMEM_TRY(const auto id, choose_dream(request.dream, where.repo()));
  if (id.empty())
    return decision<undo_report>{};
  GITMEM_TRY(const auto dream, facts::read_logged_dream(where.repo(), id));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto graveyard, storage::graveyard::read(where.repo(), where.now));
  GITMEM_TRY(const auto undone, facts::undo(dream, memory, std::move(graveyard)));

  decision<undo_report> outcome{.report = {id, undone.edits.describe(), undone.kept}};
  if (request.dry_run)
    return outcome;
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    GITMEM_TRY(auto writes, dream::finish::edits_with_summaries(undone.edits, kind, memory, where));
    if (kind == repo_kind::project) {
      GITMEM_TRY(auto records,
                 bury_restatements(undone.removed, removal_reason::undo, dream.sessions, where));
      append_all(writes, std::move(records));
      append_all(writes, facts::log_undo(dream));
    }
    changeset changes{where.repo(kind), "umx: undo dream " + id, std::move(writes)};
    GITMEM_CHECK(facts::keep_for_restoring(undone.removed, where, changes));
    if (!changes.operations.empty())
      outcome.changes.push_back(std::move(changes));
  }
  return outcome;
}

}  // namespace gitmem::edit
