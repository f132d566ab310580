#pragma once

#include "config/workspace.hpp"
#include "messages/model/episode.hpp"
#include "messages/model/session.hpp"

/// Cuts sessions into episodes, and keeps the index of those up to date.
namespace gitmem::episodes {

/// In the order in which they began.
std::vector<episode> episodes_of(const session& source, const fs::path& checkout);

/// Reads the sessions that are new or have changed or, with `afresh`, all. Returns how many.
result<std::size_t> update_episodes(const workspace& where, bool afresh = false);
bool are_episodes_current(const workspace& where);

}  // namespace gitmem::episodes
