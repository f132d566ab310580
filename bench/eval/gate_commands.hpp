#pragma once

#include "frontends/cli/command.hpp"

namespace gitmem::eval {

/// `eval compare` and `eval release-gate`.
void add_gate_commands(cli::command_table& table);

}  // namespace gitmem::eval
