#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/report/episodes.hpp"

/// Prints episodes, with as many of their turns as are asked for.
namespace gitmem::cli {

/// With neither, no turn is shown.
struct wanted_turns {
  bool is_full = false;  ///< All of them, and uncut.
  std::optional<std::size_t> from_turn;
};

result<void> show_episodes(context& here, const report::episode_list& episodes,
                           const wanted_turns& wanted, const workspace& where);

}  // namespace gitmem::cli
