#pragma once

#include "frontends/cli/parser/command.hpp"
#include "pipeline/recall/search.hpp"

namespace gitmem::cli {

/// Sessions are read with a library that only the engine has.
struct session_searches {
  using function = std::function<result<std::vector<recall::turn_hit>>(
      const recall::search_request&, const workspace&)>;
  function of_turns;
  function of_sessions;
};

void add_search_command(command_table& table, const session_searches& searches);

}  // namespace gitmem::cli
