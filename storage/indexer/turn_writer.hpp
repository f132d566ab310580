#pragma once

#include <span>

#include "messages/model/session.hpp"
#include "storage/index/sqlite.hpp"

/// Writes sessions' turns into the index.
namespace gitmem::storage::inline indexer {

/// Adds the turns that each session has gained, or reads it anew if its file was rewritten. Memory
/// does not grow with a session's size. Returns the files that cannot be read; the index remembers
/// having tried them.
std::vector<unreadable> index_sessions(const database& index, const repo_ref& repo,
                                       std::span<const session_file> files);
void drop_session(const database& index, std::string_view id);

}  // namespace gitmem::storage::inline indexer
