#pragma once

#include <vector>

#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/quotations.hpp"
#include "storage/index/memory.hpp"
#include "storage/state/usage.hpp"

namespace gitmem::report {

/// All that speaks for and against one fact.
struct explanation {
  fact item;
  double trust = 0;
  std::vector<facts::quotation> quotations;
  std::vector<fact> earlier;  ///< What it replaced, the oldest first.
  std::vector<fact> later;    ///< What replaced it, up to the current fact.
  std::vector<fact> rivals;   ///< Those that it is in open conflict with.
  std::optional<facts::anchor_state> code;
  storage::fact_use use;
};

result<explanation> explain(std::string_view id, const storage::memory& memory,
                            const workspace& where);

}  // namespace gitmem::report
