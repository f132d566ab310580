#include "pipeline/sync/missing_sessions.hpp"

#include <algorithm>
#include <set>

#include "config/json.hpp"
#include "pipeline/sync/file_kinds.hpp"

namespace gitmem::sync {
namespace {

using session_ids = std::set<std::string>;

constexpr std::string_view index_suffix = "-index.json";
constexpr std::string_view archive_suffix = "-archive.jsonl.gz";

/// An index without its archive stands for nothing.
result<session_ids> archived_in(const storage::file_tree& tree, const std::string& month,
                                const storage::blob_store& blobs) {
  session_ids ids;
  if (!tree.contains(month + std::string{archive_suffix}))
    return ids;
  GITMEM_TRY(const auto index, content_at(tree, month + std::string{index_suffix}, blobs));
  for (const auto& [id, entry] : json::parse_or_null(index).entries())
    ids.insert(id);
  return ids;
}

}  // namespace

result<strings> missing_sessions(const storage::file_tree& before, const storage::file_tree& after,
                                 const storage::blob_store& blobs) {
  std::set<std::string> changed_months;
  strings gone;
  for (auto& path : differing_paths(before, after)) {
    if (kind_of(path) == file_kind::session && !after.contains(path))
      gone.push_back(path);
    for (const auto suffix : {index_suffix, archive_suffix})
      if (holds_sessions(kind_of(path)) && path.ends_with(suffix))
        changed_months.insert(path.substr(0, path.size() - suffix.size()));
  }
  GITMEM_TRY(auto accounted_for, purged_in(after, blobs));
  for (const auto& month : changed_months) {
    GITMEM_TRY(const auto earlier, archived_in(before, month, blobs));
    GITMEM_TRY(auto now, archived_in(after, month, blobs));
    const auto is_kept = [&](const std::string& id) {
      return now.contains(id) || accounted_for.contains(id);
    };
    if (std::ranges::all_of(earlier, is_kept))
      accounted_for.merge(now);
    else
      append_all(gone, {month + std::string{archive_suffix}, month + std::string{index_suffix}});
  }
  std::erase_if(gone, [&](const std::string& path) {
    return kind_of(path) == file_kind::session && accounted_for.contains(fs::path{path}.stem());
  });
  std::ranges::sort(gone);
  return gone;
}

}  // namespace gitmem::sync
