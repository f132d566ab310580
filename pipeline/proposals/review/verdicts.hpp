#pragma once

#include "pipeline/proposals/proposal_store.hpp"

/// Carries out what a reviewer has decided.
namespace gitmem::proposals::review {

namespace tier {
inline constexpr auto automatic = "l2-auto";
inline constexpr auto person = "l3-human";
}  // namespace tier

struct approval {
  std::string reviewer;
  std::string tier;
  std::string reference;  ///< The pull request's number, or else the branch.
  int untrusted_ceiling = strength::stated;
};

/// Each fact records who approved it, and a new one counts as reviewed.
delta approved(const delta& changes, const approval& given);

/// Refuses unless the branch is at the commit that starts with `head`, if that is given.
result<void> check_head(const open_proposal& pending, const std::string& head);
/// Sees to it that GitHub, if that is the remote, has all of it in a pull request.
result<void> deliver_whole(proposal_store& store, open_proposal& pending);
/// Records the approval on the branch.
result<void> sign_off(proposal_store& store, open_proposal& pending, const std::string& reviewer,
                      const char* tier);
result<void> relabel(proposal_store& store, open_proposal& pending, proposal_state state,
                     bool needs_person = false);
/// Squashes it onto `main`: on GitHub, on the remote, or in the store's operations.
result<void> merge(proposal_store& store, open_proposal& pending, const std::string& approver);
/// Ends the proposal. None of the edits of `ids` is proposed again.
result<void> turn_down(proposal_store& store, open_proposal& pending, const strings& ids,
                       const std::string& comment);
/// For the commit of the store's operations, which without a remote is the merge itself.
std::string message_of(const proposal_store& store, const open_proposal& pending,
                       const review_verdict& word, proposal_state outcome);
strings marks_in(const delta& changes, const strings& ids);
strings ids_in(const delta& changes);

}  // namespace gitmem::proposals::review
