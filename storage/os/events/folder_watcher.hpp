#pragma once

#include <list>

#include "storage/os/events/event_loop.hpp"

/// Notices changed files.
namespace gitmem::storage::inline os {

/// A folder with those below it. It need not exist yet.
struct watched_tree {
  fs::path root;
  /// Gets a folder's path relative to the root.
  std::function<bool(const fs::path&)> enters;
  std::function<void(const fs::path& file)> changed;
};

/// Tells of files that are written, moved or deleted in some trees.
class folder_watcher {
 public:
  explicit folder_watcher(event_loop& loop) : loop_{loop} {}
  folder_watcher(const folder_watcher&) = delete;
  folder_watcher& operator=(const folder_watcher&) = delete;
  ~folder_watcher() = default;

  /// Files that were modified after `since` count as changed.
  void add(watched_tree tree, timestamp since);
  std::size_t folder_count() const;
  /// Looks at every file's stamp, for when events may have been lost.
  void rescan(timestamp since);

 private:
  struct tree_state : watched_tree {
    std::map<fs::path, event_loop::subscription> folders;
    event_loop::subscription above;  ///< While the root is missing.
  };

  void find_root(tree_state& tree, timestamp since);
  void descend(tree_state& tree, const fs::path& folder, timestamp since);
  void take_event(tree_state& tree, const fs::path& folder, const fs::path& name,
                  folder_event what);
  void count_event();

  event_loop& loop_;
  std::list<tree_state> trees_;
  std::size_t events_in_burst_ = 0;
  timestamp before_burst_ = now();
};

}  // namespace gitmem::storage::inline os
