#pragma once

#include "config/workspace.hpp"
#include "messages/model/episode.hpp"
#include "storage/code_index/history_index.hpp"

/// An episode in one dated line, in the past tense, and what has become of its work.
namespace gitmem::recall {

enum class episode_state {
  current,
  changed,   ///< Its files have had many commits since, or most are gone.
  reverted,  ///< One of its commits was.
};
constexpr auto names_of(episode_state) {
  return names("current", "changed", "reverted");
}

episode_state state_of(const episode& item, const storage::history_index& history,
                       const workspace& where);

/// With what was left to do, if anything was, and else with its cause or its outcome.
std::string story_of_episode(const episode& item, episode_state state);
/// The same, with the id that opens it.
std::string line_of_episode(const episode& item, episode_state state = episode_state::current);
std::string line_of_error(const episode& item, const episode_error& failed);

/// Without what only a cut title would name, and what has changed much since. Empty if none is
/// left.
std::string line_of_work_done(const std::vector<episode>& items,
                              const storage::history_index& history, const workspace& where);

/// Whether its request starts as several do, like a chore's or a template's. `others` include it.
bool is_routine(const episode& item, const std::vector<episode>& others);

/// The work of the asking branch, or of the asking worktree where no branch is known.
struct recent_work {
  std::optional<episode> unfinished;
  std::vector<episode> done;  ///< The latest first.
};
/// Without the episodes of `own_session`, which is an agent's id for it.
recent_work recent_work_in(const workspace& where, std::chrono::days span,
                           std::string_view own_session = {});

}  // namespace gitmem::recall
