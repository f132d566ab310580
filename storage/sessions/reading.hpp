#pragma once

#include <functional>

#include "storage/state/sessions.hpp"

/// Reads the events of a stored session, live or archived.
namespace gitmem::storage::inline sessions {

/// Where a pass over a live session stopped, so that the next can go on from there.
struct session_position {
  std::uint64_t offset = 0;
  std::size_t events = 0;
};

struct session_visitor {
  std::function<void(session_meta)> on_meta;
  /// A line that cannot be read becomes an empty event, so that the others keep their numbers.
  std::function<result<void>(std::size_t number, event)> on_event;
};

/// Holds one event in memory at a time.
result<session_position> visit_session(const repo_ref& repo, const session_file& file,
                                       const session_visitor& visitor, session_position from = {});
result<session> read_session(const repo_ref& repo, const session_file& file);

}  // namespace gitmem::storage::inline sessions
