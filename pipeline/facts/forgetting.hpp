#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

/// The writes that go with forgetting a fact, and with bringing one back.
namespace gitmem::facts {

/// The summaries are only made anew by a dream, and must not go on saying what no longer holds.
result<void> strike_from_summaries(const std::vector<fact>& facts, changeset& changes);

/// Keeps the repo's share of these facts on this machine, so that a slip can be undone and no
/// push quotes them.
result<void> keep_for_restoring(const std::vector<fact>& facts, const workspace& where,
                                changeset& changes);

/// The records that cancel the tombstones which would keep this fact unsaid. An agent cannot cancel
/// a person's.
result<std::vector<operation>> lift_tombstones(const fact& saved, const workspace& where);

}  // namespace gitmem::facts
