#pragma once

#include <string>
#include <string_view>

#include "messages/base/time.hpp"

/// The kinds of proposal, and the names of their branches.
namespace gitmem::proposals {

/// A branch's name tells what kind of proposal it holds.
struct proposal_kind {
  std::string_view prefix;
  std::string_view title_tag;
  std::string_view type_label;
  std::string_view summary;
  /// A program proposes it: there is one open at a time, which later runs add to.
  bool is_rolling = false;
};

namespace kinds {
inline constexpr proposal_kind dream{"dream/l1/", "dream/l1", "extraction",
                                     "A dream learned this from recent sessions.", true};
inline constexpr proposal_kind lint{"dream/lint/", "dream/lint", "lint",
                                    "Lint has looked at every fact.", true};
inline constexpr proposal_kind correction{
    "proposal/rederive-correction-", "audit/rederive", "consolidation",
    "The sessions were read again, and teach something other than what is stored.", true};
inline constexpr proposal_kind forget{"proposal/forget-", "forget", "deletion",
                                      "This is to be forgotten, and not learned again."};
inline constexpr proposal_kind rollback{"proposal/rollback-pr-", "rollback", "deletion",
                                        "This takes back a proposal that was merged."};
inline constexpr proposal_kind hypothesis{"proposal/hypothesis-", "hypothesis", "hypothesis",
                                          "This was tried on a branch, and is to be kept."};
inline constexpr proposal_kind remember{"proposal/remember-", "remember", "extraction",
                                        "Somebody saved this on purpose."};
inline constexpr proposal_kind edit{"proposal/edit-", "edit", "consolidation",
                                    "Somebody changed this on purpose."};
inline constexpr proposal_kind promotion{"proposal/", "promotion", "promotion",
                                         "This is to hold more widely than it did."};
}  // namespace kinds

/// Any other branch is a person's own, and counts as an edit.
const proposal_kind& kind_of(std::string_view branch);
bool is_proposal_branch(std::string_view branch);

/// Lower case, with each run of other characters as one hyphen, and cut to UMX's length.
std::string branch_part(std::string_view words);
std::string branch_for(const proposal_kind& kind, std::string_view words);
/// For a rolling kind.
std::string fresh_branch(const proposal_kind& kind, timestamp now);

}  // namespace gitmem::proposals
