#pragma once

#include <map>
#include <set>

#include "config/workspace.hpp"
#include "pipeline/recall/remark.hpp"
#include "storage/os/files.hpp"

namespace gitmem::recall {

/// What one agent session has been told, in `local/said/`. It holds ids and hashes, never text.
/// Losing it only makes memory repeat itself, so nothing here fails.
class session_log {
 public:
  /// Holds the log's lock, so that parallel tool calls do not both say a fact. Without a session
  /// it is empty and keeps nothing.
  session_log(const workspace& where, std::string session);

  /// Counts the cue against the context window, and records the facts that it acts on.
  void observe(const cue& asked);
  bool may_say(const remark& next, const cue& asked) const;
  void add(const remark& said);
  /// Whether something that counts only the first time, such as the edit of a file, has come up.
  bool has_met(std::string_view what) const;
  void meet(std::string_view what);
  /// The facts that came up in the session's work: those it used, then the latest.
  strings working_set() const;
  void save() const;

 private:
  using sign = std::vector<std::uint32_t>;  ///< The sorted hashes of its terms.

  struct memo {
    std::size_t said_at = 0;  ///< In tokens since the session began.
    std::size_t order = 0;
    int times = 0;  ///< Since the last compaction.
    bool at_work = false;
    bool at_its_command = false;
    bool used = false;
    repo_kind repo = repo_kind::project;
    std::vector<sign> signs;
  };

  void replay(std::string_view line);
  void write(const std::string& line);
  void note_what_is_typed(const cue& asked);
  void record_uses(const cue& asked);

  const workspace& where_;
  std::string session_;
  fs::path file_;
  storage::descriptor lock_;
  std::map<std::string, memo, std::less<>> memos_;
  std::set<std::uint32_t> known_;
  std::set<std::string, std::less<>> met_;
  std::size_t tokens_ = 0;
  std::size_t lines_ = 0;
  std::string unsaved_;
  std::map<repo_kind, std::string> unsaved_uses_;
};

/// Removes the logs of sessions that ended long ago.
void sweep_session_logs(const workspace& where);
void remove_session_log(std::string_view session, const workspace& where);

}  // namespace gitmem::recall
