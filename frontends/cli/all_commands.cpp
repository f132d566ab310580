#include "frontends/cli/manual.hpp"

namespace gitmem::cli {

#define GITMEM_COMMANDS(name) void add_##name##_commands(command_table& table);
#include "frontends/cli/commands.inc"
#undef GITMEM_COMMANDS

command_table all_commands() {
  command_table table;
#define GITMEM_COMMANDS(name) add_##name##_commands(table);
#include "frontends/cli/commands.inc"
#undef GITMEM_COMMANDS
  return table;
}

}  // namespace gitmem::cli
