#pragma once

#include "config/workspace.hpp"
#include "messages/requests/job.hpp"

/// Leaves a job to the engine without waiting for it.
namespace gitmem::engine_client {

/// Makes the engine read one job from its standard input.
inline constexpr std::string_view background_job_flag = "--background-job";

/// Leaves work for the background and returns at once. This is all that a hook may ask of the
/// engine.
result<void> hand_off(any_request request, const workspace& where);

}  // namespace gitmem::engine_client
