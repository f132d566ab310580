#pragma once

#include <map>
#include <vector>

#include "storage/index/memory.hpp"

/// Traces facts back to their sessions, to find what needs correcting.
namespace gitmem::proposals::review {

/// Where the project's active facts come from.
struct audit_report {
  std::size_t facts = 0;
  std::size_t sessions = 0;
  std::size_t sessions_with_facts = 0;
  std::map<source_type, std::size_t> sources;
};

result<audit_report> audit(const storage::memory& memory, const workspace& where);

/// The stored facts against what their sessions teach when they are read again.
struct rederivation {
  std::size_t sessions = 0;
  std::vector<fact> matching;
  std::vector<std::pair<fact, fact>> divergent;  ///< As stored, and as derived now.
  std::vector<fact> not_stored;   ///< Leaves out what was forgotten, undone or pruned.
  std::vector<fact> not_derived;  ///< Leaves out gap signals and what a person has confirmed.
};

/// Of the named sessions, or of all. Writes nothing.
result<rederivation> rederive(const strings& session_ids, const storage::memory& memory,
                              const workspace& where);

}  // namespace gitmem::proposals::review
