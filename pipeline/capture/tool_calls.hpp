#pragma once

#include "messages/model/session.hpp"
#include "pipeline/capture/document.hpp"

/// Gives every agent's tool calls the same actions, commands and paths.
namespace gitmem::capture {

/// What a tool does, by its name in any agent.
tool_action action_of(std::string_view tool);

/// A call in gitmem's terms, whatever its agent calls the arguments. `input` may be plain text.
event describe_call(std::string_view tool, node input);

/// An edit in the format of `apply_patch`.
event describe_patch(std::string_view tool, std::string_view patch);

}  // namespace gitmem::capture
