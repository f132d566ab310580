#include "pipeline/facts/forgetting.hpp"

#include <algorithm>
#include <set>

#include "config/json.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::facts {

result<void> strike_from_summaries(const std::vector<fact>& facts, changeset& changes) {
  strings paths{config::layout::memory_index};
  for (const auto& layer :
       storage::list_files(changes.repo.root / "context/layers", ".md", storage::depth::recursive))
    paths.push_back("context/layers/" + layer);
  std::set<std::string, std::less<>> marks;
  for (const auto& item : facts)
    marks.insert({format("[id:{}]", item.id), "- " + item.text});
  for (const auto& path : paths) {
    GITMEM_TRY(const auto before, storage::read_file_or_empty(changes.repo.root / path));
    std::string after;
    for (const auto line : lines_of(before))
      if (!marks.contains(line) && !marks.contains(line.substr(line.rfind(' ') + 1)))
        after.append(line).push_back('\n');
    if (after.size() < before.size())
      changes.operations.emplace_back(put_file{path, std::move(after), before});
  }
  return {};
}

result<void> keep_for_restoring(const std::vector<fact>& facts, const workspace& where,
                                changeset& changes) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  for (auto item : facts) {
    if (item.place.repo != changes.repo.kind || item.place.scope == fact_scope::project_secret)
      continue;
    if (item.hand_edited)
      item.text = redacted(item.text);
    changes.operations.emplace_back(
        append_line{storage::forgotten_facts, json::object({{"ts", iso_time(where.now)},
                                                            {"file", storage::path_of(item.place)},
                                                            {"line", storage::encode_fact(item)}})
                                                  .dump()});
  }
  return {};
}

result<std::vector<operation>> lift_tombstones(const fact& saved, const workspace& where) {
  const auto repo = where.repo(saved.place.repo);
  std::vector<operation> records;
  GITMEM_TRY(const auto tombstones, storage::read_tombstones(repo));
  const auto covers = [&](const tombstone& item) {
    return storage::covers(item, saved.text) && contains(item.suppress_from, "gather") &&
           item.expires.value_or(timestamp::max()) > where.now;
  };
  if (!is_active(saved) || std::ranges::none_of(tombstones, covers))
    return records;
  GITMEM_TRY(const auto buried, storage::graveyard::read(repo, where.now));
  for (const auto& item : tombstones) {
    if (!covers(item) || !buried.matches(saved.text))
      continue;
    if (item.fact_id.empty())
      return fail(errc::refused, "the pattern '{}' in {} keeps these words out; delete that line",
                  item.match, (repo.root / config::layout::tombstones).string());
    if (item.author != "agent")
      GITMEM_CHECK(require_person(where, "bring back a fact that a person forgot"));
    records.emplace_back(append_line{
        is_local(saved.place) ? config::layout::local_removals : config::layout::removals,
        storage::encode_removal(item.fact_id, std::nullopt, {where.now, where.machine})});
  }
  return records;
}

}  // namespace gitmem::facts
