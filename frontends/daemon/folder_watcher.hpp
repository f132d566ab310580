#pragma once

#include <list>

#include "frontends/daemon/event_loop.hpp"

/// Notices changed files.
namespace gitmem::daemon {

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
  explicit folder_watcher(event_loop& loop);
  folder_watcher(const folder_watcher&) = delete;
  folder_watcher& operator=(const folder_watcher&) = delete;
  ~folder_watcher();

  /// Files that were modified after `since` count as changed.
  void add(watched_tree tree, timestamp since);
  std::size_t folder_count() const { return folders_.size(); }
  /// Looks at every file's stamp, for when events have been lost.
  void rescan();

 private:
  struct folder {
    fs::path path;
    const watched_tree* tree = nullptr;
  };

  void descend(const watched_tree& tree, const fs::path& path, timestamp since);
  void find_missing_roots();
  void read_events();

  event_loop& loop_;
  storage::descriptor inotify_;
  std::list<watched_tree> trees_;
  std::vector<const watched_tree*> missing_;
  std::map<int, folder> folders_;
  timestamp last_read_ = now();
};

}  // namespace gitmem::daemon
