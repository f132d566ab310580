#pragma once

#include "pipeline/facts/edits.hpp"
#include "storage/state/usage.hpp"

/// Decides when a fact has proved itself enough to be a principle.
namespace gitmem::facts {

/// What a fact still lacks to be a principle; nothing if it has proved itself.
strings lacks_for_principle(const fact& item, const storage::fact_use& use, timestamp now);

/// Whether this draft asks for the fact of the same wording to become a principle.
bool proposes_principle(const fact& draft);

/// Adds such a draft for each rule and decision that has proved itself, and takes back those whose
/// fact is gone. `facts` are all of the project's, as the edits leave them.
result<void> propose_principles(const std::vector<fact>& facts, const storage::usage& usage,
                                const workspace& where, fact_edits& edits);

}  // namespace gitmem::facts
