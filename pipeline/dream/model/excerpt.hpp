#pragma once

#include <span>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/dream/model/private_filter.hpp"

/// The part of a session that a model is shown.
namespace gitmem::dream::model {

enum class voice { user, agent, command, output };
constexpr auto names_of(voice) {
  return names("USER", "AGENT", "COMMAND", "OUTPUT");
}

/// A piece of one event, as a model may see it.
struct line {
  voice who = voice::user;
  std::size_t event = 0;
  std::string text;
};

std::string render(std::span<const line> lines);

/// What one question shows of a session.
struct excerpt {
  std::vector<line> lines;  ///< None if the rest of the session promises nothing.
  std::size_t end = 0;      ///< The first event that it does not cover.
};

/// The next promising turns that have events from `start` on.
excerpt promising_part(const episodes::story& told, std::size_t start,
                       const private_filter& filter);

/// The turn of this event, promising or not.
std::vector<line> lines_around(const episodes::story& told, std::size_t event,
                               const private_filter& filter);

}  // namespace gitmem::dream::model
