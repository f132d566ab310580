#include "frontends/cli/thin/search.hpp"

#include "pipeline/recall/turns/search.hpp"

namespace gitmem::cli {

void add_search_commands(command_table& table) {
  add_search_command(table, {recall::search_turns, recall::search_sessions});
}

}  // namespace gitmem::cli
