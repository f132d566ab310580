#pragma once

#include <functional>

#include "pipeline/text/query.hpp"
#include "storage/turns/turn_index.hpp"

/// Ranks turns and sessions by the words of a query.
namespace gitmem::recall::inline turns {

using turn_indexes = std::span<const storage::turn_index>;

struct ranked_turn {
  const storage::turn_index* index = nullptr;
  const storage::indexed_session* session = nullptr;
  storage::row_id row = 0;
  double score = 0;
  double relevance = 0;  ///< From 0 to 1: how much of the query it answers.
  storage::turn_text said;
};

using session_filter = std::function<bool(const storage::indexed_session&)>;

/// The best turns, each judged with its neighbours and its session.
std::vector<ranked_turn> rank_turns(turn_indexes stores, const text::query& asked,
                                    std::size_t limit, const session_filter& wanted);
/// The best sessions, each with its best turn.
std::vector<ranked_turn> rank_sessions(turn_indexes stores, const text::query& asked,
                                       std::size_t limit, const session_filter& wanted);

}  // namespace gitmem::recall::inline turns
