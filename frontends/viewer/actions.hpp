#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/report/choice.hpp"

/// Turns what a person chose into jobs.
namespace gitmem::viewer {

struct done_action {
  std::string message;
  std::function<result<void>(invocation::context&)> undo;  ///< Empty if nothing takes it back.
};

/// Sends the job that an action stands for. A fact that is no longer as the person saw it is left
/// alone, and the error says so.
result<done_action> carry_out(const report::action& wanted, invocation::context& here);

}  // namespace gitmem::viewer
