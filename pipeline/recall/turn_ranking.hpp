#pragma once

#include <functional>

#include "pipeline/text/query.hpp"
#include "pipeline/text/scoring.hpp"

namespace gitmem::recall {

struct ranked_turn {
  const storage::index_reader* index = nullptr;
  storage::indexed_session session;
  storage::indexed_turn turn;
  double score = 0;
  double relevance = 0;  ///< From 0 to 1: how much of the query it answers.
};

using session_filter = std::function<bool(const storage::indexed_session&)>;

/// The best turns, each judged with its neighbours and its session.
std::vector<ranked_turn> rank_turns(text::indexes stores, const text::query& asked,
                                    std::size_t limit, const session_filter& wanted);
/// The best sessions, each with its best turn.
std::vector<ranked_turn> rank_sessions(text::indexes stores, const text::query& asked,
                                       std::size_t limit, const session_filter& wanted);

}  // namespace gitmem::recall
