#pragma once

#include <functional>

#include "config/workspace.hpp"
#include "messages/requests/models.hpp"
#include "pipeline/text/likeness.hpp"

/// Keeps the vectors of a project's and the user's memory up to date.
namespace gitmem::embedding {

struct embedding_watch {
  std::function<bool()> is_cancelled;
  std::function<void(std::size_t done, std::size_t total)> reached;
};

/// Whether search is hybrid, so that background work should keep the vectors current.
bool keeps_vectors(const workspace& where);

/// Brings the vector files, which are caches like the indexes, up to the indexes. It asks only for
/// texts that have no vector, and keeps what it got before a failure.
result<embed_report> update_vectors(const embed_request& request, const workspace& where,
                                    const embedding_watch& watch);

/// The vectors of people's instructions, which are kept until a call no longer names them. None
/// without a model in the engine, since these words are sent nowhere.
text::meanings meanings_of_instructions(const strings& texts, const workspace& where);

}  // namespace gitmem::embedding
