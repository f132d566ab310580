#pragma once

#include <map>
#include <string>
#include <string_view>

/// What a memory's repository on GitHub is equipped with.
namespace gitmem::proposals::review {

/// For whoever adds the workflows.
inline constexpr std::string_view workflows_need_a_runner =
    "The L1, L2 and lint workflows do nothing until you set the repository variable GITMEM_IMAGE "
    "to a container image, or GITMEM_RUNNER to a runner, that has gitmem, git, gh and jq. Until "
    "then your own machine dreams, and 'gitmem review approve' merges.";

/// The workflows of a memory repository, by their paths in it.
std::map<std::string, std::string_view> workflows();

}  // namespace gitmem::proposals::review
