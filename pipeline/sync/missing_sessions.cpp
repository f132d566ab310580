#include "pipeline/sync/missing_sessions.hpp"

#include <algorithm>
#include <set>

#include "config/json.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::sync {
namespace {

using session_ids = std::set<std::string>;

/// An entry without its archive stands for nothing.
result<session_ids> archived_in(const storage::file_tree& tree, const std::string& index_path,
                                const storage::blob_store& blobs) {
  session_ids ids;
  GITMEM_TRY(const auto index, content_at(tree, index_path, blobs));
  for (const auto& [id, entry] : json::parse_or_null(index).entries())
    if (tree.contains("sessions/" + entry["archive"].text()))
      ids.insert(id);
  return ids;
}

}  // namespace

result<strings> missing_sessions(const storage::file_tree& before, const storage::file_tree& after,
                                 const storage::blob_store& blobs) {
  std::map<std::string, strings> changed_by_index;
  strings gone;
  for (auto& path : differing_paths(before, after)) {
    if (kind_of(path) == file_kind::session && !after.contains(path))
      gone.push_back(path);
    else if (holds_sessions(kind_of(path)) && kind_of(path) != file_kind::session)
      changed_by_index[storage::archive_index_beside(path)].push_back(path);
  }
  GITMEM_TRY(auto accounted_for, purged_in(after, blobs));
  for (const auto& [index, changed] : changed_by_index) {
    GITMEM_TRY(const auto earlier, archived_in(before, index, blobs));
    GITMEM_TRY(auto now, archived_in(after, index, blobs));
    const auto is_kept = [&](const std::string& id) {
      return now.contains(id) || accounted_for.contains(id);
    };
    if (std::ranges::all_of(earlier, is_kept))
      accounted_for.merge(now);
    else
      append_all(gone, changed);
  }
  std::erase_if(gone, [&](const std::string& path) {
    return kind_of(path) == file_kind::session && accounted_for.contains(fs::path{path}.stem());
  });
  std::ranges::sort(gone);
  return gone;
}

}  // namespace gitmem::sync
