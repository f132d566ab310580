#pragma once

#include <mutex>

#include "actors/engine.hpp"

/// Runs a job in the daemon if there is one, and else in this process.
namespace gitmem::daemon {

/// Gets jobs done: by the home's daemon if one runs, and otherwise by actors of this process, which
/// start on first need. Any thread may use it.
class dispatcher {
 public:
  /// Waits for the job, and cancels it on Ctrl-C.
  result<any_report> run(const job& work, const progress_sink& report);

 private:
  result<any_report> run_here(const job& work, const progress_sink& report);

  std::once_flag started_;
  std::unique_ptr<actors::engine> engine_;
};

}  // namespace gitmem::daemon
