#pragma once

#include "messages/requests/models.hpp"
#include "pipeline/recall/episode_lines.hpp"
#include "storage/code_index/episode_index.hpp"

/// Episodes for somebody who asks: listed, searched, opened, and as a brief for another agent.
namespace gitmem::report {

struct listed_episode {
  episode item;
  recall::episode_state state = recall::episode_state::current;
};
using episode_list = std::vector<listed_episode>;

/// The latest first.
result<episode_list> list_episodes(const storage::episode_query& query, const workspace& where);
/// The best first, and none that has only a small part of the words, unless its meaning is near.
result<episode_list> search_episodes(std::string_view words, const text_vector& meaning,
                                     std::size_t limit, const workspace& where);
/// An episode by its id or the short form of that, or all of a session's by any unique part of its
/// id. Empty if it names neither.
result<episode_list> episodes_named(std::string_view id, const workspace& where);
/// The episode in which an event of a session lies.
std::optional<episode> episode_at(const std::string& session, std::size_t event,
                                  const workspace& where);

std::vector<episode> episodes_with_decisions(const workspace& where);

std::string line_of_decision(const episode_decision& made);
/// With the error that has the words, if one does.
std::string line_for_search(const listed_episode& found, std::string_view words);
/// All that is known of an episode, a part a line.
std::string describe_episode(const listed_episode& listed, bool with_request = false);

struct turn_range_request {
  std::string session;
  std::size_t first = 0;
  std::size_t end = std::numeric_limits<std::size_t>::max();
  std::size_t longest_turn = 600;
};
/// Each event with its number. What a tool printed is marked, and indented as a quotation.
result<std::string> quote_turns(const turn_range_request& range, const workspace& where);

/// What this branch or worktree left unfinished, and the last things done on it.
result<episode_list> where_work_stands(const workspace& where);
/// What another agent needs to go on from an episode or, without one, from the latest work here.
result<std::string> handoff_brief(std::string_view id, const workspace& where);

}  // namespace gitmem::report
