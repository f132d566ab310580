#pragma once

#include <vector>

#include "config/workspace.hpp"

/// Records when hooks were called, and how they failed.
namespace gitmem::hooks {

struct hook_failure {
  timestamp time;
  std::string client;
  std::string event;
  std::string message;
};

/// What hooks leave under the home's `state/hooks` for `doctor`. Writing never fails, and never
/// creates the home.
class hook_log {
 public:
  explicit hook_log(const config::home& home) : home_{home.root} {}

  void note_call(std::string_view client) const;
  std::optional<timestamp> last_call(std::string_view client) const;

  /// Redacts the message.
  void note_failure(hook_failure failure) const;
  /// Oldest first.
  std::vector<hook_failure> failures() const;
  void clear_failures() const;

  fs::path failures_file() const { return folder() / "failures.jsonl"; }

 private:
  fs::path folder() const { return config::home{home_}.state() / "hooks"; }

  fs::path home_;
};

/// One line of the file of failures.
std::string encode(const hook_failure& failure);

}  // namespace gitmem::hooks
