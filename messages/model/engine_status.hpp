#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

/// What a running engine reports of its work.
namespace gitmem::inline model {

struct project_activity {
  std::string project;
  std::size_t waiting = 0;
  std::size_t running = 0;
  std::string step;  ///< The one in hand, if a job is running.
  std::size_t finished = 0;
  std::size_t failed = 0;
  std::chrono::microseconds busy{0};
  std::string last_error;
};

/// The load on one kind of actor since the engine started.
struct actor_load {
  std::string actor;
  std::size_t orders = 0;
  std::chrono::microseconds busy{0};
  std::size_t deepest_queue = 0;
};

struct engine_status {
  std::vector<project_activity> projects;
  std::vector<actor_load> actors;
};

}  // namespace gitmem::inline model
