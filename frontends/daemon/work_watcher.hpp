#pragma once

#include <set>

#include "config/workspace.hpp"
#include "messages/requests/job.hpp"
#include "storage/os/events/folder_watcher.hpp"

/// Finds the work that no hook has asked for.
namespace gitmem::daemon {

/// Finds work that nobody has asked for: transcripts that grow, memory files that people edit,
/// new commits, pushes that are queued, and each project's daily upkeep.
class work_watcher {
 public:
  /// Unless it `takes_new_projects`, it leaves those alone that have no memory yet.
  work_watcher(storage::event_loop& loop, workspace base, bool takes_new_projects,
               std::function<void(job)> submit);

  /// An agent whose hooks report the end of each turn needs no capture in the middle of one.
  void note_hook(agent tool) { hooked_.insert(tool); }
  std::size_t folder_count() const { return folders_.folder_count(); }

 private:
  void transcript_changed(agent tool, fs::path file);
  void capture(agent tool, const fs::path& file);
  void watch_memory(const fs::path& root, repo_kind kind);
  void watch_repositories();
  void adopt_edits(const repo_ref& repo);
  void keep_up();
  void retry_pushes();
  bool submit(any_request request, const fs::path& cwd);

  storage::event_loop& loop_;
  workspace base_;
  bool takes_new_projects_;
  std::function<void(job)> submit_;
  storage::folder_watcher folders_;
  std::set<agent> hooked_;
  std::set<fs::path> repositories_;
  std::map<fs::path, storage::event_loop::clock::time_point> growing_since_;
};

}  // namespace gitmem::daemon
