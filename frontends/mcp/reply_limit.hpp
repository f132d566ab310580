#pragma once

#include "config/json.hpp"
#include "messages/base/environment.hpp"

/// Trims a reply before it goes to an agent.
namespace gitmem::mcp {

/// Well inside what clients show to the model.
inline constexpr std::size_t largest_reply = 60'000;

/// The value with `~` or `$UMX_HOME` for those folders, since a reply goes to a model's provider.
/// If it is larger than `largest_reply`, long texts and lists are cut, and `truncated` is set.
json trim_for_agent(const json& value, const environment& env);

}  // namespace gitmem::mcp
