#pragma once

#include <vector>

#include "messages/model/session.hpp"
#include "pipeline/facts/anchors.hpp"
#include "storage/index/memory.hpp"
#include "storage/state/usage.hpp"

namespace gitmem::report {

struct quotation {
  evidence source;
  event_role role = event_role::assistant;
  std::string words;  ///< Empty if this project's store does not have the session.
};

/// All that speaks for and against one fact.
struct explanation {
  fact item;
  double trust = 0;
  std::vector<quotation> quotations;
  std::vector<fact> earlier;  ///< What it replaced, the oldest first.
  std::vector<fact> later;    ///< What replaced it, up to the current fact.
  std::vector<fact> rivals;   ///< Those that it is in open conflict with.
  std::optional<facts::anchor_state> code;
  storage::fact_use use;
};

result<explanation> explain(std::string_view id, const storage::memory& memory,
                            const workspace& where);

/// The words of the event that supports a fact.
result<quotation> quote(const evidence& source, const fact& item, const repo_ref& repo);

/// The part of a long text that shares most words with the fact, on one line.
std::string best_passage(std::string_view content, std::string_view fact_text);

}  // namespace gitmem::report
