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
  /// Whether the event that starts there is only counted, which costs far less than reading it.
  std::function<bool(const session_position&)> skips;
};

/// Holds one event in memory at a time.
result<session_position> visit_session(const repo_ref& repo, const session_file& file,
                                       const session_visitor& visitor, session_position from = {});
result<session> read_session(const repo_ref& repo, const session_file& file);
/// Reads a live session backwards, up to the event that `is_first`. Those before it are left empty.
result<session> read_session_end(
    const repo_ref& repo, const session_file& file,
    const std::function<bool(const session_position&, const event&)>& is_first);

/// A live session's size with a hash of its last bytes, by which it is known to have only grown.
std::string seal_of(const repo_ref& repo, const session_file& file);
std::uint64_t size_in_seal(std::string_view seal);
/// Whether the file is the archive of its session as that was at this size. Unpacks nothing.
bool is_archive_at_size(const repo_ref& repo, const session_file& file, std::uint64_t size);
/// Its size when the seal was made, if it has grown since and ended then as it does there now.
std::optional<std::uint64_t> size_before_growth(const repo_ref& repo, const session_file& file,
                                                std::string_view seal);

}  // namespace gitmem::storage::inline sessions
