#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"

/// What a person had to say again, and what agents got wrong again.
namespace gitmem::report {

struct repeat {
  std::string fact_id;
  fact_kind kind = fact_kind::rule;  ///< Or `fix`, for a mistake.
  std::string text;
  std::size_t sessions = 0;
  timestamp last;
  std::size_t sessions_since = 0;
  /// It has stayed away for at least five sessions, and for three times its usual gap.
  bool has_stopped = false;
};

/// The commonest first.
result<std::vector<repeat>> read_repeats(const workspace& where);

}  // namespace gitmem::report
