#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/conventions.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/usage.hpp"

/// The checks that lint runs, and what they look at.
namespace gitmem::dream::lint {

/// What the checks look at.
struct survey {
  workspace where;
  facts::conventions rules;
  std::vector<fact> active;  ///< Of the project.
  std::vector<fact> others;  ///< Superseded, waiting, secret and the user's: ids that exist.
  storage::graveyard graveyard;
  storage::usage usage;
};

using findings = std::vector<lint_finding>;

/// How long something may rest on one source before it counts as entrenched.
inline constexpr double days_to_entrench = 30;
inline constexpr std::size_t sessions_that_entrench = 5;

/// A finding that starts with the fact's id, and stays out of git if the fact does.
lint_finding about(const fact& item, lint_kind kind, std::string_view remark);

/// `convention`, `schema-lock-in` and `tag-drift`.
void check_wording(const survey& memory, findings& found);
/// `contradiction` and `orphan-id`.
void check_relations(const survey& memory, findings& found);
/// `orphaned-scope`, `stale-reference`, `reverify` and the `entrenchment` of facts.
void check_grounding(const survey& memory, findings& found);
/// `procedure-trigger`, the skills' kinds, and the `entrenchment` of procedures and route cards.
void check_documents(const survey& memory, findings& found);

/// Whether code or a person stands behind the fact.
bool is_backed(const fact& item);
/// `facts::check_anchor`, with git's hashes of files.
facts::anchor_state check_code(const code_anchor& anchor, const fs::path& checkout);

}  // namespace gitmem::dream::lint
