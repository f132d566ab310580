#pragma once

#include <algorithm>
#include <functional>

#include "pipeline/text/query.hpp"

/// Adapts a query's words to the spellings that the store has.
namespace gitmem::text {

/// The terms of the indexes that are searched.
struct known_terms {
  /// Terms with spaces between them must stand in a row.
  std::function<bool(std::string_view)> has;
  std::function<strings(char)> starting_with;
};

/// The indexes must outlive it.
known_terms terms_of_all(const auto& stores) {
  return {[&](std::string_view terms) {
            return std::ranges::any_of(stores, [&](const auto& index) { return index.has(terms); });
          },
          [&](char first) {
            strings terms;
            for (const auto& index : stores)
              append_all(terms, index.terms_starting(first));
            return terms;
          }};
}

/// Replaces a word that the store does not have by two that it has: `worktree` by `work tree`.
void split_unknown_words(query& asked, const known_terms& known);

/// Lets each word also stand for the store's terms that are a typo away from it, or that it is the
/// start of. Returns whether there were any.
bool allow_typos(query& asked, const known_terms& known);

/// Ranks the query as it was typed and, if that finds nothing, as it may have been meant.
auto rank_as_meant(query& asked, const known_terms& known, const auto& rank) {
  split_unknown_words(asked, known);
  auto ranked = rank(asked);
  return ranked.empty() && asked.phrases.empty() && allow_typos(asked, known) ? rank(asked)
                                                                              : ranked;
}

}  // namespace gitmem::text
