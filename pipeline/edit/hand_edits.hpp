#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

namespace gitmem::edit {

/// Writing to a fact file commits what a person has typed into it. This makes the changesets take
/// the secrets out of such lines too.
result<void> redact_hand_edits(std::vector<changeset>& changes, const workspace& where);

/// It also commits what a person has deleted. This gives such lines their tombstones.
result<void> record_deleted_lines(std::vector<changeset>& changes, const workspace& where);

}  // namespace gitmem::edit
