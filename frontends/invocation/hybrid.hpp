#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/recall/search.hpp"

/// Gets the vectors for a search by meaning.
namespace gitmem::inline invocation {

/// Where search is hybrid, gives the request its query's vector. Returns what the user should know
/// if the search has to do without, in whole or in part.
result<std::string> add_meaning(recall::search_request& request, context& here);

/// `rebuild-index --embeddings`.
result<void> embed_everything(context& here);

}  // namespace gitmem::inline invocation
