#pragma once

#include "config/workspace.hpp"
#include "messages/model/episode.hpp"
#include "messages/model/session.hpp"

/// Cuts sessions into episodes, and keeps the index of those up to date.
namespace gitmem::episodes {

/// In the order in which they began. `before` is the episode that ends where `source` was read
/// from.
std::vector<episode> episodes_of(const session& source, const fs::path& checkout,
                                 const episode* before = nullptr);

/// Which sessions an update looks at.
struct update_scope {
  bool afresh = false;          ///< All, into a new index.
  std::optional<strings> only;  ///< Their ids.
};

/// Reads the sessions that are new or have changed. Returns how many.
result<std::size_t> update_episodes(const workspace& where, const update_scope& scope = {});
bool are_episodes_current(const workspace& where);

}  // namespace gitmem::episodes
