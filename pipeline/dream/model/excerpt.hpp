#pragma once

#include <span>

#include "pipeline/dream/model/private_filter.hpp"
#include "pipeline/episodes/story.hpp"

/// The part of a session that a model is shown.
namespace gitmem::dream::model {

enum class voice { user, agent, command, output };
constexpr auto names_of(voice) {
  return names("USER", "AGENT", "COMMAND", "OUTPUT");
}

/// A piece of one event, as a model may see it.
struct line {
  voice who = voice::user;
  evidence seen;
  std::string text;
};

std::string render(std::span<const line> lines);

struct excerpt {
  std::vector<line> lines;
  std::size_t end = 0;  ///< The first event that it does not cover.
};

/// What the person typed from `start` on, and what was hard won, in whole turns that fit in
/// `bytes`. Never a file that was read, nor any output but an error's own line.
excerpt excerpt_from(const episodes::story& told, std::size_t start, std::size_t bytes,
                     const private_filter& filter);

/// The person's words in the turn of this event, and the agent's last.
std::vector<line> lines_around(const episodes::story& told, std::size_t event,
                               const private_filter& filter);

}  // namespace gitmem::dream::model
