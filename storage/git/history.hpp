#pragma once

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/changeset.hpp"
#include "messages/model/repo.hpp"

/// Reads and rewrites all the commits of a memory repo.
namespace gitmem::storage::inline git {

enum class commits { all, pushed };

/// Shows each version that a file has ever had, once, if its path is wanted.
result<void> visit_history(
    const repo_ref& repo, commits which, const std::function<bool(std::string_view path)>& wanted,
    const std::function<void(std::string_view path, std::string_view content)>& visit);

/// Whether the filter would change a file in any of these commits.
result<bool> would_change(const repo_ref& repo, commits which, const history_filter& filter);

/// The remotes of which the repo has fetched or pushed a branch.
result<strings> tracked_remotes(const repo_ref& repo);

/// Passes every commit of every branch and tag through the filter. Those that it leaves alone keep
/// their hashes; the others keep author and time. Then the reflogs go, and every object that no ref
/// leads to. Files that change in the last commit are filtered in the work tree too, and returned.
///
/// The caller must hold the repo's write lock; a `filter_history` operation sees to that. If it is
/// interrupted, the repo is whole, and a second run finishes the work.
result<strings> rewrite_history(const repo_ref& repo, const history_filter& filter);

}  // namespace gitmem::storage::inline git
