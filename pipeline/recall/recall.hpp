#pragma once

#include <string>

#include "config/workspace.hpp"
#include "messages/model/cue.hpp"

namespace gitmem::recall {

/// What memory has to say at one moment.
struct answer {
  /// Between the markers, within the moment's budget and 9,500 bytes; empty for silence.
  std::string block;
  /// The reason to refuse the command, if a guard matches it.
  std::string refusal;
  std::string notice;  ///< For the person.
  /// The index is missing, damaged or behind: the caller should leave a repair to the background.
  bool needs_repair = false;
};

/// Answers a hook from the index alone, and notes what was said in the session's untracked log.
result<answer> answer_cue(const cue& asked, const workspace& where);

/// The Markdown block of `inject`, the shims and MCP's `read_memory`. The index must be current.
result<std::string> injection_block(const cue& asked, const workspace& where,
                                    const strings& expand_ids = {});

}  // namespace gitmem::recall
