#pragma once

#include "storage/sessions/reading.hpp"
#include "storage/turns/segment.hpp"

/// The turn index's table of contents, which is replaced whole by each update.
namespace gitmem::storage::inline turns {

struct indexed_session {
  std::int64_t number = 0;
  session_file file;  ///< As it was when it was read.
  std::string tool;
  timestamp started;
  timestamp earliest = timestamp::max();  ///< Of its turns.
  timestamp latest;
  session_position read;
  /// Of the bytes that were read. Without one, a change has it read from its start.
  std::optional<std::uint32_t> checksum;
  corpus_size size;
  std::size_t user_terms = 0;
  std::string problem;  ///< Why it cannot be read.

  const std::string& id() const { return file.id; }
};

/// It changes with the format of the files, and with how text is cut into terms.
inline constexpr int turns_version = (100 * schema::version) + 1;

struct contents {
  /// An index of another version is rebuilt.
  int version = turns_version;
  std::vector<indexed_session> sessions;  ///< By number.
  strings segments;                       ///< Their files' names.

  std::vector<unreadable> problems() const;
};

fs::path turns_folder(const repo_ref& repo);

/// Empty if the index is missing, damaged or of another version.
contents read_contents(const repo_ref& repo);
/// Then deletes the segments that it does not name.
result<void> write_contents(const repo_ref& repo, const contents& listed);

result<std::vector<segment>> open_segments(const repo_ref& repo, const contents& listed);

struct session_changes {
  std::vector<session_file> changed;
  std::vector<std::int64_t> gone;

  bool empty() const { return changed.empty() && gone.empty(); }
};
session_changes changes_since(const contents& listed, const repo_ref& repo);

}  // namespace gitmem::storage::inline turns
