#pragma once

#include "pipeline/proposals/proposal_store.hpp"

/// Carries out what a reviewer has decided.
namespace gitmem::proposals {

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
result<void> check_head(const dossier& file, const std::string& head);
/// Sees to it that GitHub, if that is the remote, has all of it in a pull request.
result<void> deliver_whole(desk& place, dossier& file);
/// Records the approval on the branch.
result<void> sign_off(desk& place, dossier& file, const std::string& reviewer, const char* tier);
result<void> relabel(desk& place, dossier& file, proposal_state state, bool needs_person = false);
/// Squashes it onto `main`: on GitHub, on the remote, or in the desk's operations.
result<void> merge(desk& place, dossier& file, const std::string& approver);
/// Ends the proposal. None of the edits of `ids` is proposed again.
result<void> turn_down(desk& place, dossier& file, const strings& ids, const std::string& comment);
/// For the commit of the desk's operations, which without a remote is the merge itself.
std::string message_of(const desk& place, const dossier& file, const review_verdict& word,
                       proposal_state outcome);
strings marks_in(const delta& changes, const strings& ids);
strings ids_in(const delta& changes);

}  // namespace gitmem::proposals
