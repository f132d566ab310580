#pragma once

#include "frontends/cli/parser/command.hpp"

namespace gitmem::cli {

/// `eval compare` and `eval release-gate`.
void add_gate_commands(command_table& table);

}  // namespace gitmem::cli
