#pragma once

#include "config/registry.hpp"
#include "config/workspace.hpp"

/// What an agent may reach, do and set.
namespace gitmem::config {

/// How far a project keeps to itself, the strictest last.
enum class access { open, sealed, off };
access access_of(const settings& chosen);

/// The name that a checkout has gone by before it was `slug`, whose settings must go with it. Empty
/// if there is none.
std::string former_slug(const checkout& place, const registry& known, std::string_view slug);

/// Seals and opt-outs also hold against a caller that could be either an agent or a person's script
/// in an IDE's terminal.
bool may_be_agent(const environment& env);
bool may_be_agent(origin asked_by, const environment& env);

/// Refuses an agent that works in the folder `from` and asks for another project, in `to`, if
/// either is sealed or has opted out.
result<void> check_agent_may_reach(const environment& env, const fs::path& from,
                                   const fs::path& to);

/// Refuses an agent in a project that has opted out.
result<void> check_agent_may_act(const workspace& where);

/// Refuses a setting that would let more be captured, sent away or said unreviewed. That takes a
/// person; an agent may only make these settings stricter.
result<void> check_agent_may_set(std::string_view setting, const std::optional<std::string>& value);

}  // namespace gitmem::config
