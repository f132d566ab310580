#pragma once

#include "messages/model/fact.hpp"

/// The evidence from which a candidate becomes a fact.
namespace gitmem::inline model {

/// One time that something which may last was seen. The sightings of one thing are a candidate.
struct sighting {
  fact_kind kind = fact_kind::rule;
  evidence seen;
  /// A person's words, a command, or the fact that a mistake would make.
  std::string text;
  /// Equal for a command of the same purpose and for the same error. Words have none.
  std::string key;
  /// From 0 to 1. For words, how likely they are to last; 1 for a mistake whose cure was seen.
  double weight = 0;
  /// A few hashes of the message's terms, which repeated prompts and templates share.
  std::vector<std::uint16_t> message;
  triggers cues;
  std::string tried;       ///< Of a mistake, the part of the command that failed.
  strings worked_in;       ///< A few later sessions in which that worked as it was.
  std::string candidate;   ///< The id that its fact has or would have. Set when it is first kept.
  bool by_others = false;  ///< As its session is. It can make a draft, but no fact.
};

}  // namespace gitmem::inline model
