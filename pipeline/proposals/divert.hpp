#pragma once

#include <vector>

#include "messages/model/changeset.hpp"
#include "pipeline/proposals/modes.hpp"

/// The one place at which a write of shared facts becomes a proposal.
namespace gitmem::proposals {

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

/// Refuses unless the repo has a remote to push to, or one on GitHub.
result<void> check_remote(const workspace& where, repo_kind repo, bool on_github);

/// Whether the changesets put a proposal into the outbox.
bool proposes(const std::vector<changeset>& changes);
bool has_outbox(const workspace& where);

}  // namespace gitmem::proposals
