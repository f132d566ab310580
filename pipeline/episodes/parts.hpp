#pragma once

#include "messages/model/episode.hpp"
#include "pipeline/episodes/story.hpp"
#include "pipeline/shell/output.hpp"

/// Each part of an episode, read from its turns.
namespace gitmem::episodes {

/// The turns of one episode.
struct stretch {
  const story& told;
  std::span<const turn> turns;

  std::size_t begin() const { return turns.front().event; }
  std::size_t end() const { return turns.back().end; }
  std::span<const event> events() const {
    return std::span{told.source.events}.subspan(begin(), end() - begin());
  }
};

/// None that a log shows, and none in another repository.
std::vector<shell::shown_commit> commits_made_by(const run& ran);

/// Where the person turned to other work.
std::vector<stretch> cut_at_new_requests(const story& told);

/// One line of at most so many characters. Empty if it could steer an agent that reads it.
std::string excerpt_of(std::string_view text, std::size_t characters);

std::string title_of(const stretch& work);
/// What the agent said when it last changed something or, if it never did, in the end.
std::string outcome_of(const stretch& work);
/// The last cause that the agent named and the person did not dispute or, without one, its last
/// explanation of a problem that the person brought.
const text::sentence* cause_in(const stretch& work);
std::string cause_of(const stretch& work);
strings next_steps_of(const stretch& work);
strings postponed_in(const stretch& work);
std::vector<episode_decision> decisions_of(const stretch& work);
std::vector<episode_error> errors_of(const stretch& work);

}  // namespace gitmem::episodes
