#pragma once

#include "pipeline/proposals/proposal_store.hpp"

/// Exchanges proposals with the remote and GitHub, and so may wait for the network.
namespace gitmem::proposals::review {

/// Starts the subject of a commit that adds nothing to a proposal but its review.
inline constexpr std::string_view review_subject = "umx: review of ";

/// Fetches, and takes note of the pull requests that were settled on GitHub.
result<void> refresh(proposal_store& store);
/// Fetches alone, for when `gh` cannot be used.
result<void> fetch(proposal_store& store);

/// The remote's branches move at once. A repo without a remote moves its own with the store's
/// writes.
result<void> move_branches(proposal_store& store, const std::vector<branch_move>& moves);
/// Makes a commit of the changes on top of `main`, and moves the proposal's branch there. Refuses
/// to send private text to a remote.
result<void> push(proposal_store& store, open_proposal& pending,
                  std::string_view subject_prefix = {});
/// Opens the pull request, or brings its text up to date, and starts its review afresh.
result<void> announce(const proposal_store& store, open_proposal& pending);

}  // namespace gitmem::proposals::review
