#pragma once

#include <map>
#include <vector>

#include "config/workspace.hpp"
#include "messages/model/agent.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/capture.hpp"

/// Finds agents' transcripts, and turns what is new in them into changesets.
namespace gitmem::capture {

/// One session of one agent, as it lies on disk.
struct transcript {
  agent tool = agent::claude_code;
  fs::path file;
  std::string source_session_id;
  /// Where the agent started, if that is known.
  fs::path cwd;
  std::optional<timestamp> started;
  timestamp modified;
  /// Changes whenever the content does.
  std::string revision;
  /// Where the session starts, in a text file that holds many.
  std::uint64_t offset = 0;
  /// Set for a subagent's transcript.
  std::string parent_id;
  /// Shared by a session and its forks, which repeat its start.
  std::string lineage;
  /// The agent's own particulars, for the session's `_meta`.
  std::vector<std::pair<std::string, std::string>> details;
  std::vector<transcript> subagents;
  /// The URL of the repository in which the agent started, if it records that.
  std::string remote;
  /// A folder of the project that gets the turns of `cwd`; empty if that cannot be told.
  fs::path filed_in;
  bool headless = false;
  /// When the person went back in the session, if this file was begun for that.
  std::optional<timestamp> reverted;
  /// Where the skills and commands lie whose bodies this agent logs as prompts.
  std::vector<fs::path> template_folders;
  /// The blobs of the project's repository that hold it, if it has no file.
  strings checkpoint;
  /// It is from that repository, and so all its turns are the project's.
  bool by_others = false;
};

/// The transcripts that a request means, oldest first. With a time, those that have not changed
/// since may be left out.
result<std::vector<transcript>> find_transcripts(const capture_request& request,
                                                 const workspace& where,
                                                 std::optional<timestamp> changed_since = {});

/// Reads what is new in a transcript, and keeps the turns of this project. With nothing new, the
/// decision holds no changeset; with no turn here, the report has no `session_id`.
result<decision<std::vector<captured_session>>> read_transcript(const transcript& source,
                                                                const workspace& where,
                                                                bool dry_run);

/// How often each type of record was passed over; a broken line has the type `unreadable`.
using skipped_records = std::map<std::string, std::size_t, std::less<>>;

/// How far capture is with one agent's sessions of a project.
struct backlog {
  std::size_t transcripts = 0;
  std::size_t unread = 0;  ///< New or changed since they were last read.
  skipped_records skipped;
  /// The latest sessions hold none, though they should: the agent's format may have changed.
  bool lacks_prompts = false;
  bool lacks_commands = false;
};
result<backlog> backlog_of(agent tool, const workspace& where);

/// Where agents write new transcripts. Aider has no such place: it writes into the project.
std::vector<std::pair<agent, fs::path>> transcript_folders(const workspace& where);

/// False for what agents keep beside their transcripts, which can be many folders.
bool may_hold_transcripts(const fs::path& folder);

}  // namespace gitmem::capture
