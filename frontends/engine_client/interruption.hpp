#pragma once

#include <stop_token>

namespace gitmem::engine_client {

/// While one of these lives, the first Ctrl-C or SIGTERM is only noted, so that its owner can end
/// cleanly. A second one ends the process, which the journal makes safe.
class interruption {
 public:
  interruption();
  interruption(const interruption&) = delete;
  interruption& operator=(const interruption&) = delete;
  ~interruption();

  /// Also true on a thread whose `cancellable_call` has been asked to stop.
  static bool happened();
};

/// While it lives, a request to stop interrupts the jobs of this thread alone, as Ctrl-C would.
class cancellable_call {
 public:
  explicit cancellable_call(std::stop_token stop);
  cancellable_call(const cancellable_call&) = delete;
  cancellable_call& operator=(const cancellable_call&) = delete;
  ~cancellable_call();
};

}  // namespace gitmem::engine_client
