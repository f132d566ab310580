#pragma once

#include "messages/requests/proposals.hpp"
#include "pipeline/proposals/proposal_store.hpp"

/// Finds open proposals, and shows them to people.
namespace gitmem::proposals::review {

/// The open proposals of the project and the user, as this machine last saw them. No network.
result<std::vector<proposal>> open_proposals(const workspace& where);

proposal show(const proposal_store& store, const open_proposal& pending);
/// Where a proposal stands, in a sentence for whoever made it.
std::string notice_of(const proposal& sent);

/// The store and proposal of a pull request's number, or of any unique part of a branch.
result<std::pair<proposal_store, open_proposal>> look_up(const std::string& wanted,
                                                         std::optional<repo_kind> only,
                                                         const workspace& where,
                                                         bool fetches = true);
/// `12` for `12` and `#12`; 0 for anything else.
std::size_t number_in(std::string_view words);

}  // namespace gitmem::proposals::review
