#pragma once

#include <string>

#include "messages/base/names.hpp"

/// The settings of sync and review.
namespace gitmem::config {

/// In the two governed modes, shared facts change through review alone.
enum class dream_mode { local, remote, hybrid };
constexpr auto names_of(dream_mode) {
  return names("local", "remote", "hybrid");
}

/// Until a person has answered, sessions stay on their machine.
enum class session_sharing { ask, share, keep };
constexpr auto names_of(session_sharing) {
  return names("ask", "share", "keep");
}

struct sync_settings {
  std::string org;  ///< Who owns the memory's repositories on GitHub.
  dream_mode mode = dream_mode::local;

  bool automatic = true;
  session_sharing sessions = session_sharing::ask;
  int timeout_seconds = 120;

  bool sign_commits = false;
  bool require_signed_commits = false;
  int push_max_attempts = 3;
  double push_backoff_base_seconds = 0.5;

  bool is_governed() const { return mode != dream_mode::local; }
  bool shares_sessions() const { return sessions == session_sharing::share; }
};

}  // namespace gitmem::config
