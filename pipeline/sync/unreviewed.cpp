#include "pipeline/sync/unreviewed.hpp"

#include "messages/id.hpp"
#include "pipeline/govern/posting.hpp"

namespace gitmem::sync {

result<std::vector<operation>> propose_unreviewed(storage::file_tree& merged,
                                                  const versions<storage::file_tree>& trees,
                                                  const storage::blob_store& blobs,
                                                  const run& current) {
  std::vector<operation> operations;
  if (!trees.theirs.contains(govern::main_guard_file) ||
      trees.base.contains(govern::main_guard_file))
    return operations;
  auto paths = differing_paths(merged, trees.theirs);
  std::erase_if(paths, [](const std::string& path) {
    return !govern::is_governed_path(path) && !govern::is_summary_path(path);
  });
  // A file that cannot be read must stop the sync, and not pass for an empty one.
  result<void> reading;
  const auto snapshot_of = [&](const storage::file_tree& tree) {
    return govern::snapshot{current.kind, [&](const std::string& path) {
                              auto content = content_at(tree, path, blobs);
                              if (!content)
                                reading = fail(content.error());
                              return std::move(content).value_or("");
                            }};
  };
  const auto now = current.where.now;
  auto ours = govern::difference(paths, snapshot_of(trees.theirs), snapshot_of(merged), now);
  GITMEM_CHECK(reading);
  for (const auto& path : paths)
    set_file(merged, path, file_at(trees.theirs, path));
  if (!ours.empty())
    operations.emplace_back(
        govern::store({.branch = govern::branch_for(govern::kinds::edit,
                                                    format("joined-{}", short_id(new_id(now)))),
                       .unsent = std::move(ours),
                       .writes = 1}));
  return operations;
}

}  // namespace gitmem::sync
