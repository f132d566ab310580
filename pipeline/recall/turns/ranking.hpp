#pragma once

#include <functional>

#include "pipeline/text/query.hpp"
#include "storage/turns/turn_index.hpp"

/// Ranks turns and sessions by the words of a query, and by the turns that are near it in meaning.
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

struct near_turn {
  const storage::turn_index* index = nullptr;
  storage::row_id row = 0;
  double cosine = 0;
  bool is_match = false;  ///< It is near enough to be found without any of the words.
};
/// The nearest first.
using near_turns = std::span<const near_turn>;

using session_filter = std::function<bool(const storage::indexed_session&)>;

/// The best turns, each judged with its neighbours and its session.
std::vector<ranked_turn> rank_turns(turn_indexes stores, const text::query& asked, near_turns near,
                                    std::size_t limit, const session_filter& wanted);
/// The best sessions, each with its best turn.
std::vector<ranked_turn> rank_sessions(turn_indexes stores, const text::query& asked,
                                       near_turns near, std::size_t limit,
                                       const session_filter& wanted);

}  // namespace gitmem::recall::inline turns
