#include "pipeline/facts/relations.hpp"

#include <algorithm>
#include <set>

#include "pipeline/facts/fate.hpp"

namespace gitmem::facts {

result<std::optional<fact>> fact_with_id(const storage::memory& memory, const std::string& id) {
  GITMEM_TRY(auto found,
             memory.facts({.state = storage::standing::any, .id = id, .with_secrets = true}));
  return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
}

result<fact> find_readable(std::string_view id, const storage::memory& memory,
                           const workspace& where) {
  GITMEM_TRY(auto item, find_or_tell_fate(id, memory, where));
  if (item.place.shelf == fact_shelf::quarantine || item.place.scope == fact_scope::project_secret)
    GITMEM_CHECK(require_person(where, "see a secret or quarantined fact"));
  return item;
}

result<std::vector<fact>> lineage(const storage::memory& memory, const fact& item) {
  std::vector<fact> chain{item};
  std::set seen{item.id};  // Edited files can hold a cycle.
  const auto extend = [&](std::string fact::* link) -> result<void> {
    while (seen.insert(chain.back().*link).second) {
      GITMEM_TRY(auto next, fact_with_id(memory, chain.back().*link));
      if (next)
        chain.push_back(std::move(*next));
    }
    return {};
  };
  GITMEM_CHECK(extend(&fact::supersedes));
  std::ranges::reverse(chain);
  GITMEM_CHECK(extend(&fact::superseded_by));
  return chain;
}

result<std::vector<fact>> open_rivals(const storage::memory& memory, const fact& item) {
  std::vector<fact> rivals;
  for (const auto& id : is_active(item) ? item.conflicts_with : strings{}) {
    GITMEM_TRY(auto found, memory.facts({.id = id}));
    append_all(rivals, std::move(found));
  }
  return rivals;
}

result<std::vector<std::pair<fact, fact>>> open_conflicts(const storage::memory& memory) {
  GITMEM_TRY(const auto marked, memory.facts({.in_conflict = true}));
  std::vector<std::pair<fact, fact>> pairs;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& item : marked) {
    GITMEM_TRY(const auto rivals, open_rivals(memory, item));
    for (const auto& rival : rivals)
      if (rival.id != item.id && seen.insert(std::minmax(item.id, rival.id)).second)
        pairs.emplace_back(item, rival);
  }
  return pairs;
}

result<void> require_person(const workspace& where, std::string_view deed) {
  if (where.asked_by == origin::agent)
    return fail(errc::refused, "only a person can {}; ask the user to run this in their terminal",
                deed);
  return {};
}

}  // namespace gitmem::facts
