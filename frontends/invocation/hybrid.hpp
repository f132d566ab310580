#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/recall/search.hpp"

/// Gets the vectors for a search by meaning.
namespace gitmem::inline invocation {

struct query_meaning {
  text_vector vector;  ///< Empty where search is lexical.
  /// What the user should know if a hybrid search has to do without, in whole or in part.
  std::string shortfall;
};

/// Also embeds what is new of those kinds. The indexes must be current.
result<query_meaning> meaning_of(const std::string& text, std::vector<embedded_kind> kinds,
                                 context& here);

/// Gives the request its query's vector, unless it asks for a phrase, and returns the shortfall.
result<std::string> add_meaning(recall::search_request& request, std::vector<embedded_kind> kinds,
                                context& here);

/// `rebuild-index --embeddings`.
result<void> embed_everything(context& here);

}  // namespace gitmem::inline invocation
