#pragma once

#include <functional>
#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/session.hpp"

namespace gitmem::storage::inline state {

/// Refuses an id that could leave the `sessions` folder or is no file name.
result<void> check_session_id(std::string_view id);
/// `sessions/YYYY/MM/<id>.jsonl`, or `sessions/undated/<id>.jsonl` for an id that has no date.
std::string session_path(std::string_view id);

/// Live and archived sessions, sorted by id. A live file wins over an archived copy.
std::vector<session_file> list_sessions(const repo_ref& repo);
std::optional<session_file> find_session(const repo_ref& repo, std::string_view id);

// Reading needs simdjson, which only the engine has.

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

}  // namespace gitmem::storage::inline state
