#include "pipeline/report/snapshot.hpp"

#include "pipeline/facts/dream_log.hpp"

namespace gitmem::report {

result<snapshot> snapshot::take(const workspace& where) {
  snapshot taken;
  GITMEM_TRY(taken.indexes_, storage::open_indexes(where));
  for (const auto& index : taken.indexes_) {
    index.freeze();
    index.last_entry();  // A transaction begins with its first read.
    GITMEM_CHECK(index.status());
  }
  return taken;
}

result<revert_request> snapshot::reversal(const strings& ids, const workspace& where) const {
  GITMEM_TRY(const auto present, take(where));
  strings touched;
  for (const auto& id : ids)
    for (const auto* moment : {this, &present})
      moment->add_ties(id, touched);
  revert_request request;
  for (const auto& id : touched) {
    const auto before = fact_with(id);
    if (const auto after = present.fact_with(id); before != after)
      request.facts.push_back({id, before, facts::outcome_of(after)});
  }
  // A failed read looks like a fact that was not there, which an undo would remove.
  for (const auto* moment : {this, &present})
    for (const auto& index : moment->indexes_)
      GITMEM_CHECK(index.status());
  return request;
}

std::vector<fact> snapshot::facts(const storage::fact_query& query) const {
  std::vector<fact> found;
  for (const auto& index : indexes_)
    append_all(found, index.facts(query));
  return found;
}

std::optional<fact> snapshot::fact_with(const std::string& id) const {
  auto found = facts({.state = storage::standing::any, .id = id});
  return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
}

void snapshot::add_ties(const std::string& id, strings& ids) const {
  const auto item = fact_with(id);
  if (!item)
    return;
  auto tied = item->conflicts_with;
  tied.insert(tied.end(), {id, item->supersedes, item->superseded_by});
  std::vector<storage::fact_query> alike{
      {.state = storage::standing::any, .wording = wording_key(item->text)}};
  if (!item->subject.empty())
    alike.push_back({.state = storage::standing::any, .subject = item->subject});
  for (const auto& query : alike)
    for (const auto& other : facts(query))
      tied.push_back(other.id);
  for (const auto& each : tied)
    add_once(ids, each);
}

}  // namespace gitmem::report
