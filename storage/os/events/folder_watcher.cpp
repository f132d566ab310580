#include "storage/os/events/folder_watcher.hpp"

namespace gitmem::storage::inline os {
namespace {

/// File times come from a coarser clock than ours.
constexpr std::chrono::seconds clock_slack{1};
/// The kernel drops events once twice as many wait, and libuv does not tell of that.
constexpr std::size_t flood = 8192;

}  // namespace

void folder_watcher::add(watched_tree tree, timestamp since) {
  find_root(trees_.emplace_back(tree_state{std::move(tree)}), since);
}

std::size_t folder_watcher::folder_count() const {
  std::size_t count = 0;
  for (const auto& tree : trees_)
    count += tree.folders.size();
  return count;
}

void folder_watcher::rescan(timestamp since) {
  for (auto& tree : trees_)
    find_root(tree, since - clock_slack);
}

/// Waits for a missing root in the nearest folder above it.
void folder_watcher::find_root(tree_state& tree, timestamp since) {
  const auto nearest_folder = [&] {
    auto folder = tree.root;
    while (!is_folder(folder) && folder.has_relative_path())
      folder = folder.parent_path();
    return folder;
  };
  // A folder may be made before the watch on the one above it has begun.
  for (fs::path watched, nearest = nearest_folder(); nearest != tree.root;
       watched = std::exchange(nearest, nearest_folder())) {
    if (nearest == watched)
      return;
    tree.above = loop_.watch_folder(nearest, [this, &tree](const fs::path&, folder_event what) {
      if (what == folder_event::came_or_went)
        find_root(tree, {});
    });
  }
  tree.above.reset();
  descend(tree, tree.root, since);
}

/// The watch comes before the listing, so that no file slips between them.
void folder_watcher::descend(tree_state& tree, const fs::path& folder, timestamp since) {
  auto watch =
      loop_.watch_folder(folder, [this, &tree, folder](const fs::path& name, folder_event what) {
        take_event(tree, folder, name, what);
      });
  if (!watch)
    return;
  tree.folders[folder] = std::move(watch);
  const std::chrono::nanoseconds threshold = since.time_since_epoch();
  for (const auto& name : list_files(folder, ""))
    if (stamp_of(folder / name).value_or(file_stamp{}).modified_ns >= threshold.count())
      tree.changed(folder / name);
  for (const auto& name : list_folders(folder))
    if (tree.enters((folder / name).lexically_relative(tree.root)))
      descend(tree, folder / name, since);
}

void folder_watcher::take_event(tree_state& tree, const fs::path& folder, const fs::path& name,
                                folder_event what) {
  count_event();
  const auto path = folder / name;
  const auto forget = [&](const fs::path& gone) {
    std::erase_if(tree.folders, [&](const auto& each) {
      return (each.first / "").native().starts_with((gone / "").native());
    });
  };
  if (what == folder_event::written)
    return tree.changed(path);
  if (folder == tree.root && name == folder.filename() && !stamp_of(path) && !is_folder(path)) {
    forget(folder);
    return find_root(tree, {});
  }
  if (tree.folders.contains(path))
    forget(path);
  if (!is_folder(path))
    tree.changed(path);
  else if (tree.enters(path.lexically_relative(tree.root)))
    descend(tree, path, {});
}

void folder_watcher::count_event() {
  if (events_in_burst_++ > 0)
    return;
  loop_.after("end of burst", {}, [this, began = now()] {
    const auto since = std::exchange(before_burst_, began);
    if (std::exchange(events_in_burst_, 0) >= flood)
      rescan(since);
  });
}

}  // namespace gitmem::storage::inline os
