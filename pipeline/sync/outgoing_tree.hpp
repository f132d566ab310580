#pragma once

#include "pipeline/sync/steps.hpp"

/// Makes the files that a push sends.
namespace gitmem::sync {

/// What the remote is to hold: our files as they are now, less what stays on this machine. Our
/// commits never go, since they hold all that was forgotten, dropped or reworded on the way.
struct outgoing_tree {
  storage::file_tree files;
  strings redacted;       ///< The files that go without some of their text.
  strings kept_sessions;  ///< Newly found to quote a private fact, and so left out.
};

result<outgoing_tree> pack(repo_view& repo, const storage::file_tree& theirs, const run& current);

/// Takes out of our own files, and of our commits, what a push would leave out of them.
result<changeset> rewrite_as_pushed(const run& current);

}  // namespace gitmem::sync
