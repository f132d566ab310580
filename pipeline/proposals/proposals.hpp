#pragma once

#include "config/workspace.hpp"
#include "messages/requests/proposals.hpp"

namespace gitmem::proposals {

/// The open proposals of the project and the user, as this machine last saw them. No network.
result<std::vector<proposal>> open_proposals(const workspace& where);

/// Where a proposal stands, in a sentence for whoever made it.
std::string notice_of(const proposal& sent);

}  // namespace gitmem::proposals
