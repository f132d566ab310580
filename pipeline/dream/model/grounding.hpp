#pragma once

#include "pipeline/dream/model/answers.hpp"
#include "pipeline/dream/model/excerpt.hpp"

/// Nothing that a model says is believed, except as far as the sessions say it too.
namespace gitmem::dream::model {

struct grounds {
  std::vector<const line*> sources;  ///< The oldest first.
  bool is_loose = false;  ///< They bear it out only as a guess, as a tool's word, or turned round.
};

/// Nothing if one of its quotations is in no line, or a rule's in none of the person's, or if it
/// has a name or a number that they all lack.
std::optional<grounds> ground(const proposal& offered, std::span<const line> lines);

}  // namespace gitmem::dream::model
