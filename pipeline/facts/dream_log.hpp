#pragma once

#include <optional>
#include <vector>

#include "pipeline/facts/edits.hpp"

/// What each of this machine's recent dreams did, so that it can be taken back. The log is local:
/// a commit would not do, since dreams also write drafts and private facts.
namespace gitmem::facts {

struct logged_edit {
  std::string id;
  std::optional<fact> before;  ///< Nothing for a fact that the dream added.
  std::string outcome;         ///< `outcome_of` the fact that the dream left.
};

struct logged_dream {
  std::string id;
  timestamp time;
  std::string summary;
  strings sessions;
  std::vector<logged_edit> edits;
};

/// A digest of all that a dream decides about a fact, or of its removal. It holds no text.
std::string outcome_of(const std::optional<fact>& item);

/// Relative to the project's repo.
std::string dream_log_path(std::string_view id);
/// The writes that log a dream, and forget the oldest ones.
std::vector<operation> log_dream(const logged_dream& dream, const repo_ref& repo);
/// The dreams that can still be taken back, the oldest first.
strings logged_dream_ids(const repo_ref& repo);
result<logged_dream> read_logged_dream(const repo_ref& repo, const std::string& id);

/// The writes that take a dream out of the log, and keep later dreams from repeating its edits.
std::vector<operation> log_undo(const logged_dream& dream);
/// Cancels the edits that a person has taken back before. New evidence makes another edit.
result<void> cancel_undone(fact_edits& edits, const repo_ref& repo);

}  // namespace gitmem::facts
