#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

/// What every request's changes pass before they are written.
namespace gitmem::edit {

/// Redacts what people have typed into the files, records what they have deleted, and turns what
/// needs review into a proposal. Changes that are a proposal already stay as they are.
result<void> apply_final_checks(std::vector<changeset>& changes, const workspace& where);

}  // namespace gitmem::edit
