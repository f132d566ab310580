#pragma once

/// Notices that the user wants a command to stop.
namespace gitmem::engine_client {

/// While one of these lives, the first Ctrl-C or SIGTERM is only noted, so that its owner can end
/// cleanly. A second one ends the process, which the journal makes safe.
class interruption {
 public:
  interruption();
  interruption(const interruption&) = delete;
  interruption& operator=(const interruption&) = delete;
  ~interruption();

  static bool happened();
};

}  // namespace gitmem::engine_client
