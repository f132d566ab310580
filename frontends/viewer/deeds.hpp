#pragma once

#include "frontends/cli/context.hpp"
#include "pipeline/browse/choice.hpp"

namespace gitmem::viewer {

struct done_deed {
  std::string message;
  std::function<result<void>(cli::context&)> undo;  ///< Empty if nothing takes it back.
};

/// Sends the job that an action stands for. A fact that is no longer as the person saw it is left
/// alone, and the error says so.
result<done_deed> carry_out(const browse::action& wanted, cli::context& here);

}  // namespace gitmem::viewer
