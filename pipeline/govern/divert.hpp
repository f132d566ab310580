#pragma once

#include <vector>

#include "config/sync_settings.hpp"
#include "config/workspace.hpp"
#include "messages/changeset.hpp"

/// The one place at which a write of shared facts becomes a proposal.
namespace gitmem::govern {

/// In a job's environment, it stands in for `dream.mode`.
inline constexpr auto mode_variable = "UMX_DREAM_MODE";

/// The branch of the hypothesis that is being tried; empty if there is none.
std::string current_hypothesis(const repo_ref& repo);
/// A repo with the main guard is at least `hybrid`, since that would revert a direct write.
config::dream_mode mode_of(const workspace& where, repo_kind repo);
/// Whether the repo's shared facts change through review alone. On a hypothesis they do not.
bool is_governed(const workspace& where, repo_kind repo);
bool has_governed_mode(const workspace& where, repo_kind repo);
/// In `remote` mode, once the repo has the workflow that dreams.
bool leaves_dreams_to_actions(const workspace& where);

/// In the changesets of governed repos, replaces what changes shared facts with a write to the
/// outbox. People's edits of the files go the same way. The rest is written as it was decided.
result<void> divert(std::vector<changeset>& changes, const workspace& where);

struct addressing {
  std::string branch;  ///< If empty, it is named after the changeset.
  bool wants_pull = true;
  bool keeps_summaries = false;  ///< They were made without the facts that are proposed.
};
/// The same for one changeset, in any mode. Returns the branch; empty if nothing was proposed.
result<std::string> propose(changeset& changes, const addressing& to, const workspace& where);

/// Adds what takes a purged session's facts out of the outbox, and leaves the others there.
result<void> strike_session(const std::string& session, changeset& changes);
bool is_in_outbox(std::string_view path);

/// Refuses unless the repo has a remote to push to, or one on GitHub.
result<void> check_remote(const workspace& where, repo_kind repo, bool on_github);

/// Whether the changesets put a proposal into the outbox.
bool proposes(const std::vector<changeset>& changes);
bool has_outbox(const workspace& where);

}  // namespace gitmem::govern
