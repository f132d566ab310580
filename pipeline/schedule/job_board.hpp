#pragma once

#include <deque>
#include <list>
#include <map>
#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/engine_status.hpp"
#include "messages/requests/job.hpp"

/// Decides which job runs next.
namespace gitmem::schedule {

/// What a hook leaves when a turn has ended.
bool is_end_of_turn(const job& work);

/// Whether one of two background jobs that have not begun makes the other needless.
bool is_same_work(const job& one, const job& other);

/// Decides when each job may start, and keeps count.
///
/// A job that somebody waits for starts at once. Background jobs take turns by project, one of each
/// at a time, so that a flood in one project holds up no other. The end of a turn waits only for
/// its like, and never for a backlog or upkeep.
class job_board {
 public:
  explicit job_board(std::size_t background_slots) : background_slots_{background_slots} {}

  /// Returns the id of the job that will do the work: its own, or that of one with the same id or,
  /// in the background, with the same work still ahead of it.
  std::string add(const job& work);
  /// The next job that may start, which counts as running from now on.
  std::optional<job> start_next();
  void reached(const std::string& id, const progress& step);
  /// For a running job, or for a waiting one that is given up.
  void finish(const std::string& id, const result<any_report>& outcome);

  bool is_running(const std::string& id) const { return running_.contains(id); }
  /// The outcome of a job that succeeded a short while ago.
  const result<any_report>* outcome_of(const std::string& id) const;
  std::vector<project_activity> activity() const;

 private:
  struct running_job {
    std::string project;
    bool in_background = false;
    std::chrono::steady_clock::time_point began;
    bool is_end_of_turn = false;
    bool waits_for_a_provider = false;
  };

  bool may_start(const job& work) const;

  std::size_t background_slots_;
  std::list<job> waiting_;
  std::map<std::string, running_job> running_;
  std::deque<std::pair<std::string, result<any_report>>> recent_;
  std::map<std::string, project_activity> projects_;
};

}  // namespace gitmem::schedule
