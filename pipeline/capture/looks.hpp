#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

/// Spares a look at every agent's transcripts those that the last look has read.
namespace gitmem::capture {

/// Once a day, and whenever projects, folders or settings have changed, all are looked at again.
/// That also finds a session whose stored copy is gone.
class look {
 public:
  look(const workspace& where, bool all_projects);

  /// Nothing if every transcript is to be looked at.
  std::optional<timestamp> changed_since() const { return changed_since_; }
  /// For when all that it found has been read.
  changeset record() const;

 private:
  std::string conditions() const;

  const workspace& where_;
  repo_ref repo_;
  timestamp began_ = system_time();
  timestamp last_whole_ = began_;
  std::optional<timestamp> changed_since_;
};

}  // namespace gitmem::capture
