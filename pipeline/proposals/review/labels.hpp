#pragma once

#include "messages/requests/proposals.hpp"
#include "pipeline/proposals/delta.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "storage/github/pulls.hpp"

/// The labels of pull requests.
namespace gitmem::proposals::review {

namespace label {
inline constexpr std::string_view confident = "confidence:high";
inline constexpr std::string_view global = "impact:global";
inline constexpr std::string_view principle = "type: principle";
inline constexpr std::string_view deletion = "type: deletion";
inline constexpr std::string_view supersession = "type: supersession";
inline constexpr std::string_view human_review = "human-review";
}  // namespace label

std::vector<storage::github::label> all_labels();
std::string state_label(proposal_state state);

/// Its types, confidence and impact.
strings labels_for(const delta& changes, const proposal_kind& kind);
/// What a pull request is to wear: these and the state, beside any labels of the team's own.
strings relabelled(const strings& worn, strings own, proposal_state state);
/// The furthest that its labels claim.
proposal_state state_by(const strings& labels);

}  // namespace gitmem::proposals::review
