#pragma once

#include "messages/model/fact.hpp"
#include "messages/model/session.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {

timestamp days_ago(int days);

/// A sandbox with a project whose sessions and fact files a test writes itself.
class dreamer : public sandbox {
 public:
  dreamer();

  /// Adds a turn to a stored session, which starts if it is new.
  void say(const std::string& session, const std::string& words, int age_days = 0,
           event_role role = event_role::user) const;
  /// Appends a fact to its file as another machine might have, and returns its id.
  std::string plant(fact item) const;

  json dream(const strings& flags = {}) const;
  /// The active facts, one a line.
  std::string listed() const;
  /// The stored fact of any standing that has these words.
  fact stored(std::string_view words) const;
  std::string head() const;
  /// Makes the commands that follow an agent's.
  void become_agent() { env.variables["CLAUDE_CODE_CHILD_SESSION"] = "1"; }
};

}  // namespace gitmem::test
