#pragma once

#include "pipeline/sync/steps.hpp"

namespace gitmem::sync {

/// What the remote is to hold: our files as they are now, less what stays on this machine. Our
/// commits never go, since they hold all that was forgotten, dropped or reworded on the way.
struct shipment {
  storage::file_tree files;
  strings redacted;       ///< The files that go without some of their text.
  strings kept_sessions;  ///< Newly found to quote a private fact, and so left out.
};

result<shipment> pack(repo_view& repo, const storage::file_tree& theirs, const run& current);

/// Takes out of our own files, and of our commits, what a shipment would leave out of them.
result<changeset> rewrite_as_shipped(const run& current);

}  // namespace gitmem::sync
