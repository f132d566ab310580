#pragma once

#include <optional>

#include "messages/base/text.hpp"

/// Answers one call of an agent's hook.
namespace gitmem::hooks {

/// Answers `gitmem hooks TOOL EVENT …` and returns its exit code, which is always 0. Returns
/// nothing for arguments that are no hook call, such as `hooks claude-code install`.
std::optional<int> run_hook(const strings& arguments);

}  // namespace gitmem::hooks
