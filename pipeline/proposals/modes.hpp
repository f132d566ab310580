#pragma once

#include "config/sync_settings.hpp"
#include "config/workspace.hpp"

/// Whether, and how, a repo is under review.
namespace gitmem::proposals {

/// In a job's environment, it stands in for `dream.mode`.
inline constexpr auto mode_variable = "UMX_DREAM_MODE";

/// The workflow that reverts what was not reviewed.
inline constexpr auto main_guard_file = ".github/workflows/main-guard.yml";

/// The branch of the hypothesis that is being tried; empty if there is none.
std::string current_hypothesis(const repo_ref& repo);

/// A repo with the main guard is at least `hybrid`, since that would revert a direct write.
config::dream_mode mode_of(const workspace& where, repo_kind repo);

/// Whether the repo's shared facts change through review alone. On a hypothesis they do not.
bool is_governed(const workspace& where, repo_kind repo);

bool has_governed_mode(const workspace& where, repo_kind repo);

bool shares_sessions(const workspace& where);

/// In `remote` mode, once the repo has the workflow that dreams.
bool leaves_dreams_to_actions(const workspace& where);

}  // namespace gitmem::proposals
