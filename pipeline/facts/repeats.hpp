#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"

/// Finds the stored facts that repeat one another, for lint, `merge` and `dedupe`, and joins them.
namespace gitmem::facts {

struct repeat {
  const fact* kept = nullptr;
  const fact* repeated = nullptr;
};

/// Among active facts: one sentence but for endings and idle words, or one value in no more words.
/// The user's fact is kept before the project's, then a principle, then the stronger one.
std::vector<repeat> find_repeats(const std::vector<fact>& facts, const workspace& where);

/// The kept fact supersedes the other and, within one repo, gets all that spoke for it.
void join_repeat(fact& kept, fact& repeated);

}  // namespace gitmem::facts
