#include "pipeline/proposals/review/audit.hpp"

#include <algorithm>
#include <set>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/sameness.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::proposals::review {
namespace {

using storage::standing;

strings sessions_of(const fact& item) {
  auto ids = item.from.sessions;
  add_once(ids, item.from.session);
  for (const auto& source : item.support)
    add_once(ids, source.session);
  return ids;
}

result<std::vector<session_file>> choose_sessions(const strings& ids, const repo_ref& repo) {
  if (ids.empty())
    return storage::list_sessions(repo);
  std::vector<session_file> files;
  for (const auto& id : std::set(ids.begin(), ids.end())) {
    auto file = storage::find_session(repo, id);
    if (!file)
      return fail(errc::not_found, "this project has no session '{}'; they lie in {}", one_line(id),
                  (repo.root / "sessions").string());
    files.push_back(std::move(*file));
  }
  return files;
}

/// The stored facts, of any standing, that have the candidate's id, wording or subject.
result<std::vector<fact>> counterparts(const fact& derived, const storage::memory& memory) {
  std::vector<storage::fact_query> queries{
      {.state = standing::any, .id = derived.id},
      {.state = standing::any, .wording = wording_key(derived.text)}};
  if (!derived.subject.empty())
    queries.push_back({.state = standing::any, .subject = derived.subject});
  std::vector<fact> found;
  for (const auto& query : queries) {
    GITMEM_TRY(auto facts, memory.facts(query));
    append_all(found, std::move(facts));
  }
  return found;
}

class comparison {
 public:
  comparison(const storage::memory& memory, std::vector<storage::graveyard> graveyards)
      : memory_{memory}, graveyards_{std::move(graveyards)} {}

  result<void> take_derived(const fact& derived) {
    GITMEM_TRY(const auto stored, counterparts(derived, memory_));
    bool is_known = false;
    for (const auto& item : stored) {
      if (!facts::say_the_same(item, derived))
        continue;
      is_known = true;
      if (accounted_.insert(item.id).second && is_active(item))
        outcome.matching.push_back(item);
    }
    const auto is_buried = [&](const auto& graveyard) { return graveyard.holds(derived); };
    if (is_known || !is_active(derived) || (derived.task && !is_open_task(derived)) ||
        std::ranges::any_of(graveyards_, is_buried) ||
        !reported_.insert(wording_key(derived.text)).second)
      return {};
    if (const auto rival = std::ranges::find_if(stored, is_active); rival != stored.end())
      outcome.divergent.emplace_back(*rival, derived);
    else
      outcome.not_stored.push_back(derived);
    return {};
  }

  /// Once every session is derived, since any of a fact's sessions may account for it.
  result<void> take_stored(const std::string& session) {
    for (const auto& [stored, derived] : outcome.divergent)
      accounted_.insert(stored.id);
    GITMEM_TRY(const auto facts, memory_.facts({.session = session}));
    for (const auto& item : facts)
      if (!is_confirmed(item) && item.from.tool != "gap" &&
          !item.from.extracted_by.starts_with(facts::seen_prefix) &&
          accounted_.insert(item.id).second)
        outcome.not_derived.push_back(item);
    return {};
  }

  rederivation outcome;

 private:
  const storage::memory& memory_;
  std::vector<storage::graveyard> graveyards_;
  std::set<std::string> accounted_;
  std::set<std::string> reported_;
};

}  // namespace

result<audit_report> audit(const storage::memory& memory, const workspace& where) {
  GITMEM_TRY(const auto facts, memory.facts({}, repo_kind::project));
  audit_report report{.facts = facts.size()};
  std::set<std::string> sources;
  for (const auto& item : facts) {
    ++report.sources[item.source];
    for (auto& id : sessions_of(item))
      sources.insert(std::move(id));
  }
  for (const auto& file : storage::list_sessions(where.repo())) {
    ++report.sessions;
    report.sessions_with_facts += sources.count(file.id);
  }
  return report;
}

result<rederivation> rederive(const strings& session_ids, const storage::memory& memory,
                              const workspace& where) {
  const auto repo = where.repo();
  dream::gather::gathered dream{.where = where};
  GITMEM_TRY(dream.rules, facts::read_conventions(repo));
  GITMEM_TRY(dream.sessions, choose_sessions(session_ids, repo));
  std::vector<storage::graveyard> graveyards;
  for (const auto kind : all_of<repo_kind>()) {
    GITMEM_TRY(graveyards.emplace_back(), storage::graveyard::read(where.repo(kind), where.now));
  }

  comparison compared{memory, std::move(graveyards)};
  for (const auto& file : dream.sessions) {
    GITMEM_TRY(const auto source, storage::read_session(repo, file));
    GITMEM_TRY(const auto found, dream::extract::extract(source, dream));
    for (const auto& candidate : found.suggestions)
      if (candidate.does == dream::extract::effect::asserts)
        GITMEM_CHECK(compared.take_derived(candidate.proposed));
  }
  for (const auto& file : dream.sessions)
    GITMEM_CHECK(compared.take_stored(file.id));
  compared.outcome.sessions = dream.sessions.size();
  return std::move(compared.outcome);
}

}  // namespace gitmem::proposals::review
