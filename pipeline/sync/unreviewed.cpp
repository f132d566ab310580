#include "pipeline/sync/unreviewed.hpp"

#include "messages/base/id.hpp"
#include "pipeline/proposals/posting.hpp"

namespace gitmem::sync {

result<std::vector<operation>> propose_unreviewed(storage::file_tree& merged,
                                                  const versions<storage::file_tree>& trees,
                                                  const storage::blob_store& blobs,
                                                  const run& current) {
  std::vector<operation> operations;
  if (!trees.theirs.contains(proposals::main_guard_file) ||
      trees.base.contains(proposals::main_guard_file))
    return operations;
  auto paths = differing_paths(merged, trees.theirs);
  std::erase_if(paths, [](const std::string& path) {
    return !proposals::is_governed_path(path) && !proposals::is_summary_path(path);
  });
  // A file that cannot be read must stop the sync, and not pass for an empty one.
  result<void> reading;
  const auto snapshot_of = [&](const storage::file_tree& tree) {
    return proposals::snapshot{current.kind, [&](const std::string& path) {
                                 auto content = content_at(tree, path, blobs);
                                 if (!content)
                                   reading = fail(content.error());
                                 return std::move(content).value_or("");
                               }};
  };
  const auto now = current.where.now;
  auto ours = proposals::difference(paths, snapshot_of(trees.theirs), snapshot_of(merged), now);
  GITMEM_CHECK(reading);
  for (const auto& path : paths)
    set_file(merged, path, file_at(trees.theirs, path));
  if (!ours.empty())
    operations.emplace_back(
        proposals::enqueue({.branch = proposals::branch_for(
                                proposals::kinds::edit, format("joined-{}", short_id(new_id(now)))),
                            .unsent = std::move(ours),
                            .writes = 1}));
  return operations;
}

}  // namespace gitmem::sync
