#pragma once

#include "pipeline/text/query.hpp"
#include "pipeline/text/scoring.hpp"

/// Adapts a query's words to the spellings that the store has.
namespace gitmem::text {

/// Replaces a word that the store does not have by two that it has: `worktree` by `work tree`.
void split_unknown_words(query& asked, indexes stores, storage::corpus where);

/// Lets each word also stand for the store's terms that are a typo away from it, or that it is the
/// start of. Returns whether there were any.
bool allow_typos(query& asked, indexes stores, storage::corpus where);

}  // namespace gitmem::text
