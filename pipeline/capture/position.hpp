#pragma once

#include "pipeline/capture/recorder.hpp"
#include "pipeline/capture/routing.hpp"

/// Remembers where the reading of each transcript stopped.
namespace gitmem::capture {

/// Raised when the readers learn to read more, so that sessions are brought up to date.
inline constexpr int readers_version = 3;

/// How far one transcript of a session was read.
struct cursor {
  std::string revision;
  std::uint64_t offset = 0;
  std::string seal;         ///< Tells a file that grew from one that was rewritten.
  std::string last_record;  ///< Its id, where records name the one that they follow.
  route taken;

  void advance(const transcript& source, std::uint64_t end);
};

/// Where capture stopped with a session. It only saves time: without it, the transcript is read
/// again and compared with what is stored.
struct position {
  std::string session_id;
  std::uint64_t session_size = 0;
  /// By the agent's id for the session or the subagent.
  std::map<std::string, cursor> cursors;
  reading_state state;

  /// Whether nothing has changed since.
  bool covers(const transcript& source) const;
};

/// Nothing if there is none, or if the stored session is no longer the one that it describes.
std::optional<position> read_position(const transcript& source, const repo_ref& repo);
put_file write_position(const transcript& source, const position& reached);

/// Whether the file is what was read, with more behind it.
bool has_grown(const transcript& source, const cursor& last);

}  // namespace gitmem::capture
