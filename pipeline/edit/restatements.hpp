#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

namespace gitmem::edit {

/// Whether they have one wording, or give one subject the same value.
bool says_the_same(const fact& left, const fact& right);

/// The records that keep removed facts from coming back through their sessions' other ways of
/// saying them, which a dream merged and which have ids of their own. Later sessions stay free.
result<std::vector<operation>> bury_restatements(const std::vector<fact>& removed,
                                                 removal_reason reason, const strings& sessions,
                                                 const workspace& where);

}  // namespace gitmem::edit
