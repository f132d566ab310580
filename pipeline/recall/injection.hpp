#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/model/cue.hpp"
#include "messages/requests/review.hpp"

namespace gitmem::recall {

/// Something that was considered for a block.
struct verdict {
  std::string id;
  std::string text;
  std::string reason;  ///< What brought it up, such as `keyword:port,db`.
  std::string fidelity;
  std::string skill;
  double score = 0;
  std::string omission;  ///< Why it was not said; empty if it was.
};

struct injection {
  std::string block;
  std::vector<verdict> said;
  std::vector<verdict> near_misses;
};

enum class injection_mode {
  deliver,
  rehearse,  ///< Leaves no trace in the session's log or the audit.
};

/// `injection_block`, with the reasons for what is in it.
result<injection> inject(const cue& asked, const workspace& where, const strings& expand_ids,
                         injection_mode mode);

/// What a hook would say or refuse for the cue, with the reasons. Leaves no trace.
result<injection> rehearse_cue(const cue& asked, const workspace& where);

class selection;
/// The reasons behind a filled block that was rendered as `text`.
injection account_of(const selection& block, std::string text);

}  // namespace gitmem::recall
