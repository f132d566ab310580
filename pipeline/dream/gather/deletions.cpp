#include "pipeline/dream/gather/deletions.hpp"

#include <unordered_set>

#include "pipeline/proposals/modes.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_passages.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::dream::gather {
namespace {

/// The ids on a file's committed lines that it no longer shows, not even on an unreadable line.
result<strings> missing_ids(const repo_ref& repo, const storage::git_repo& git,
                            const fact_place& place) {
  const auto path = storage::path_of(place);
  GITMEM_TRY(const auto content,
             storage::read_file_or_empty(repo.root / storage::as_saved(repo.root, path)));
  const auto committed = git.committed(path);
  strings ids;
  // In another encoding, nothing can be said to be missing.
  if (content == committed || valid_utf8(content) != content)
    return ids;
  std::unordered_set<std::string> present;
  for (const auto& each : storage::passages_of(content))
    for (const auto quoted : split(each.fact_line, "\""))
      present.emplace(quoted);
  for (const auto& each : storage::passages_of(committed))
    if (const auto item = storage::decode_fact(each.fact_line, place);
        item && !item->hand_edited && !present.contains(item->id))
      ids.push_back(item->id);
  return ids;
}

result<std::vector<fact>> stored_under(const std::string& id, const storage::memory& memory,
                                       std::optional<repo_kind> repo = {}) {
  return memory.facts({.state = storage::standing::any, .id = id, .with_secrets = true}, repo);
}

}  // namespace

result<strings> deleted_by_hand(const repo_ref& repo, const storage::git_repo& git,
                                const strings& changed_paths, const storage::memory& memory) {
  strings deleted;
  for (const auto& path : changed_paths) {
    const auto place = storage::place_of(repo.kind, path);
    GITMEM_TRY(const auto ids, place ? missing_ids(repo, git, *place) : strings{});
    for (const auto& id : ids) {
      GITMEM_TRY(const auto elsewhere, stored_under(id, memory));
      if (elsewhere.empty())
        deleted.push_back(id);
    }
  }
  return deleted;
}

add_tombstone bury_deleted(const std::string& id, timestamp now) {
  return {{.fact_id = id, .reason = std::string{storage::deleted_line}, .created = now}};
}

append_line record_restoration(const fact& item, const workspace& where) {
  return {is_local(item.place) ? config::layout::local_removals : config::layout::removals,
          storage::encode_removal(item.id, std::nullopt, {where.now, where.machine})};
}

result<std::vector<operation>> lines_put_back(repo_kind kind, const storage::memory& memory,
                                              const workspace& where) {
  std::vector<operation> records;
  // There the line comes back through a review, whose result every machine takes as it is.
  if (proposals::is_governed(where, kind))
    return records;
  GITMEM_TRY(const auto buried, storage::graveyard::read(where.repo(kind), where.now));
  for (const auto& id : buried.deleted_lines()) {
    GITMEM_TRY(const auto found, stored_under(id, memory, kind));
    if (!found.empty() && !buried.hides(found.front()))
      records.emplace_back(record_restoration(found.front(), where));
  }
  return records;
}

}  // namespace gitmem::dream::gather
