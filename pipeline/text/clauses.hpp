#pragma once

#include <vector>

#include "pipeline/text/prose.hpp"

/// Cuts a person's message into parts, and those into clauses.
namespace gitmem::text {

/// A sentence or, where one changes the subject, a part of it.
struct message_part {
  passage typed;  ///< With its opening words, such as "FYI".
  passage words;  ///< Without them.
  std::string heading;
  std::size_t paragraph = 0;
  bool listed = false;
  bool asks = false;

  static message_part of(passage typed);
};

/// Without what was pasted or taken back.
std::vector<message_part> parts_typed_in(std::string_view message);

/// The orders and remarks that a part strings together, each without its opening words.
std::vector<passage> clauses_of(const passage& words);

}  // namespace gitmem::text
