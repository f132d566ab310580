#pragma once

#include <functional>

#include "config/workspace.hpp"
#include "messages/requests/models.hpp"

/// Keeps the vectors of facts and notes up to date.
namespace gitmem::dream::model {

struct embedding_watch {
  std::function<bool()> is_cancelled;
  std::function<void(std::size_t done, std::size_t total)> reached;
};

/// Whether search is hybrid, so that background work should keep the vectors current.
bool keeps_vectors(const workspace& where);

/// Brings the vector files, which are caches like the indexes, up to the indexes. It asks only for
/// texts that have no vector, and keeps what it got before a provider failed.
result<embed_report> update_vectors(const embed_request& request, const workspace& where,
                                    const embedding_watch& watch);

}  // namespace gitmem::dream::model
