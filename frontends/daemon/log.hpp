#pragma once

#include <memory>

#include "config/workspace.hpp"
#include "messages/requests/job.hpp"

namespace spdlog {
class logger;
}

/// The daemon's log.
namespace gitmem::daemon {

/// The daemon's rotating log. It never quotes a fact, and is redacted all the same, by the
/// patterns and secrets as they are at each line.
class daemon_log {
 public:
  static result<daemon_log> open(const workspace& base);

  /// Returns the line as it was written.
  std::string write(std::string_view text) const;

 private:
  daemon_log(std::shared_ptr<spdlog::logger> file, config::home home)
      : file_{std::move(file)}, home_{std::move(home)} {}

  std::shared_ptr<spdlog::logger> file_;
  config::home home_;
};

/// What became of a job; empty if that is not worth a line.
std::string describe_outcome(const result<any_report>& outcome);

}  // namespace gitmem::daemon
