#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

/// Keeps a removed fact from coming back in other words.
namespace gitmem::edit {

/// The records that keep removed facts from coming back through their sessions' other ways of
/// saying them, which a dream merged and which have ids of their own. Later sessions stay free.
result<std::vector<operation>> bury_restatements(const std::vector<fact>& removed,
                                                 removal_reason reason, const strings& sessions,
                                                 const workspace& where);

}  // namespace gitmem::edit
