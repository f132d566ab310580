#pragma once

#include "messages/base/error.hpp"
#include "messages/requests/job.hpp"

/// The daemon's main loop.
namespace gitmem::daemon {

struct serving {
  environment env;
  /// Never leaves for being idle, and takes in projects that have no memory yet.
  bool as_service = false;
  std::optional<job> first_job;
  std::function<void(std::string_view)> echo;  ///< Gets the log's lines too.
};

/// Is the home's daemon until it is told to stop or has been idle for long enough. Fails with
/// `conflict` if another process is.
result<void> serve(const serving& how);

}  // namespace gitmem::daemon
