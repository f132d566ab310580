#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "frontends/invocation/context.hpp"

/// Dreams that were started from the viewer, and their progress.
namespace gitmem::viewer {

/// One project's place in the pipeline.
struct pipeline_lane {
  std::string project;
  std::string step;  ///< Empty while nothing runs.
  std::size_t waiting = 0;
  std::string last_result;
  bool failed = false;
};

struct pipeline_state {
  bool has_daemon = false;
  strings steps;  ///< Those of a dream, in their order.
  std::vector<pipeline_lane> lanes;
};

/// Runs dreams in the background, and tells how they and the daemon's are getting on.
class dream_watch {
 public:
  dream_watch(environment env, invocation::job_runner engine)
      : env_{std::move(env)}, engine_{std::move(engine)} {}

  /// Captures, imports and dreams. Does nothing while the project's last one runs.
  void start(const std::string& project, const fs::path& folder);
  pipeline_state state() const;

 private:
  void run(const std::string& project, const fs::path& folder);

  environment env_;
  invocation::job_runner engine_;
  mutable std::mutex guard_;
  std::map<std::string, pipeline_lane> lanes_;
  std::map<std::string, std::jthread> workers_;  ///< Last, so that they end before the rest.
};

}  // namespace gitmem::viewer
