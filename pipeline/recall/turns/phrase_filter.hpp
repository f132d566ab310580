#pragma once

#include "pipeline/recall/turns/ranking.hpp"

namespace gitmem::recall::inline turns {

/// Tells which turns have a query's quoted phrases. The index knows no word order, so the turns
/// that have the words are read, when their session is first asked about.
class phrase_filter {
 public:
  phrase_filter(turn_indexes stores, const text::query& asked);

  bool allows(const storage::turn_index& index, const storage::indexed_session& session,
              std::size_t event);

 private:
  struct session_events {
    std::vector<std::size_t> events;
    bool are_checked = false;
  };

  const text::query& asked_;
  std::map<const storage::indexed_session*, session_events> sessions_;
};

}  // namespace gitmem::recall::inline turns
