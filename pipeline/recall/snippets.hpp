#pragma once

#include "pipeline/recall/search.hpp"
#include "pipeline/text/query.hpp"

namespace gitmem::recall {

/// About `bytes` of the text, on one line, from where most of the query's words stand together.
snippet make_snippet(std::string_view text, const text::query& asked, std::size_t bytes);

}  // namespace gitmem::recall
