#pragma once

#include "storage/turns/contents.hpp"
#include "storage/turns/segment_builder.hpp"

/// Reads one session into the turn index.
namespace gitmem::storage::inline turns {

enum class session_change {
  grown,     ///< What was read of it is as it was.
  archived,  ///< It has only moved, so that its turns can stay.
  rewritten,
};
session_change change_of(const repo_ref& repo, const indexed_session& known,
                         const session_file& now);

/// Adds the turns after those that were read, and notes how far it came or why it could not.
void index_session(const repo_ref& repo, indexed_session& session, segment_builder& built);

}  // namespace gitmem::storage::inline turns
