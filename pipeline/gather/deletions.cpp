#include "pipeline/gather/deletions.hpp"

#include <unordered_set>

#include "storage/fact_line.hpp"
#include "storage/fact_paths.hpp"
#include "storage/files.hpp"
#include "storage/text_files.hpp"

namespace gitmem::gather {
namespace {

/// The ids on a file's committed lines that it no longer has, not even on an unreadable line.
result<strings> missing_ids(const repo_ref& repo, const storage::git_repo& git,
                            const fact_place& place) {
  const auto path = storage::path_of(place);
  GITMEM_TRY(const auto content,
             storage::read_file_or_empty(repo.root / storage::as_saved(repo.root, path)));
  const auto quoted = split(content, "\"");
  const std::unordered_set<std::string_view> present{quoted.begin(), quoted.end()};
  const auto committed = git.committed(path);
  strings ids;
  if (valid_utf8(content) != content)
    return ids;  // In another encoding, nothing can be said to be missing.
  for (const auto line : lines_of(without_bom(committed)))
    if (const auto item = storage::decode_fact(line, place);
        item && !item->hand_edited && !present.contains(item->id))
      ids.push_back(item->id);
  return ids;
}

}  // namespace

result<strings> deleted_by_hand(const repo_ref& repo, const storage::git_repo& git,
                                const strings& changed_paths, const storage::memory& memory) {
  strings deleted;
  for (const auto& path : changed_paths) {
    const auto place = storage::place_of(repo.kind, path);
    GITMEM_TRY(const auto ids, place ? missing_ids(repo, git, *place) : strings{});
    for (const auto& id : ids) {
      GITMEM_TRY(const auto elsewhere,
                 memory.facts({.state = storage::standing::any, .id = id, .with_secrets = true}));
      if (elsewhere.empty())
        deleted.push_back(id);
    }
  }
  return deleted;
}

add_tombstone bury_deleted(const std::string& id, timestamp now) {
  return {{.fact_id = id, .reason = "deleted from its file", .created = now}};
}

}  // namespace gitmem::gather
