#pragma once

#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/lines.hpp"
#include "pipeline/capture/log_reading.hpp"
#include "pipeline/capture/recorder.hpp"
#include "storage/os/files.hpp"

namespace re2 {
class RE2;
}

/// What each agent's reader provides, and the helpers that readers share.
namespace gitmem::capture {

using paths = std::vector<fs::path>;

/// Where to look for an agent's files.
struct search {
  const workspace& where;
  /// Stands in for the agent's own folder.
  std::optional<fs::path> root;
  /// The checkouts of the projects in question, for agents whose files name no folder.
  paths checkouts;

  /// The agent's `transcript_folder`, or another path as its row would spell it. `root` may stand
  /// for that, or for any folder above it up to the user's home.
  fs::path folder(agent tool, std::string_view path = {}) const;
};

/// All that gitmem knows of one agent's transcripts.
struct reader {
  std::string_view source;    ///< For a session's `_meta`.
  std::string_view id_key;    ///< The `_meta` key of the agent's own id.
  std::string_view path_key;  ///< The `_meta` key of the transcript's path.
  /// How much of the agent's id UMX 0.9.2 put into a session's id, if not all of it.
  std::size_t legacy_id_length = 0;

  /// Every file that may be a transcript.
  paths (*files)(const search&);
  /// The sessions in a file. Fails with `not_a_transcript` if it is of another kind.
  result<std::vector<transcript>> (*describe)(const fs::path&, const search&);
  /// The files that may hold a session's subagents or its parent.
  paths (*relatives)(const transcript&) = nullptr;

  /// For a log that only grows: takes one of its records.
  void (*read_record)(node, recorder&) = nullptr;
  /// For any other format, which is read whole whenever it has changed.
  result<void> (*read_whole)(const transcript&, recorder&) = nullptr;
  /// For a log whose session can move: the agent's folder, if this record names it.
  std::string_view (*folder_of)(node) = nullptr;
  /// For a log of which not every record counts.
  result<log_survey> (*survey)(const transcript&, const cursor&) = nullptr;
  /// For a log that the agent cuts short when the person rewinds.
  bool rewinds_in_place = false;
};

#define GITMEM_AGENT(id, spelling) extern const reader id##_reader;
#include "messages/model/agents.inc"
#undef GITMEM_AGENT

const reader& reader_of(agent tool);

/// The files under `folder` whose names have this start and end.
paths files_named(const fs::path& folder, std::string_view start, std::string_view end,
                  storage::depth how = storage::depth::recursive);

/// A transcript that has a file to itself, named after it.
transcript whole_file(agent tool, const fs::path& file);

tl::unexpected<error> not_a_transcript(agent tool, const fs::path& file);

/// What a record near the start of a log says of it.
enum class finding { nothing, right_kind, enough };

/// Describes a log by its first records. One that has none yet holds no session.
result<std::vector<transcript>> describe_log(agent tool, const fs::path& file,
                                             const std::function<finding(node, transcript&)>& look);

/// A file that is one JSON value. The node is empty if it is not.
result<node> read_document(const fs::path& file, document& parser);

/// The path with each character but letters and digits as `-`, as agents name project folders.
std::string dashed(const fs::path& folder);

/// The path in a `file://` URL; any other text stays as it is.
fs::path path_of_url(std::string_view url);

/// The folder for which Gemini keeps `project`, one of `~/.gemini/tmp/*`; empty if it is unknown.
fs::path gemini_launch_folder(const fs::path& project);

/// The text between the first `opening` and the next `closing`; empty without them.
std::string_view between(std::string_view text, std::string_view opening, std::string_view closing);
/// Takes out of a command's output the line that matches, whose one group is the exit code.
std::optional<int> take_exit_code(std::string& output, const re2::RE2& line);
/// The whole number that follows the first `label`.
std::optional<int> number_after(std::string_view text, std::string_view label);

}  // namespace gitmem::capture
