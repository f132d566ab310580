#pragma once

#include <map>
#include <set>

#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"

/// The list of purged sessions.
namespace gitmem::storage::inline state {

/// The sessions that were purged from a repo, and must never be stored there again.
class purged_sessions {
 public:
  static result<purged_sessions> read(const repo_ref& repo);

  bool holds(std::string_view session_id) const { return contains(ids_, session_id); }
  /// Whether a session was that of this agent's own id, under whichever date it was stored.
  bool holds_transcript(std::string_view tool, std::string_view source_id) const;
  /// The agent's own id for a session; empty unless it was captured.
  std::string source_id_of(const std::string& session_id) const;
  const strings& ids() const { return ids_; }

 private:
  strings ids_;
  std::map<std::string, std::string> source_ids_;
  std::set<std::pair<std::string, std::string>> transcripts_;
};

/// The list's line for a session. `source_id` is empty unless it was captured.
std::string encode_purge(const std::string& session_id, const std::string& tool,
                         const std::string& source_id, const revision& when);

}  // namespace gitmem::storage::inline state
