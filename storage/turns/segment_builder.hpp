#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "storage/turns/segment.hpp"

namespace gitmem::storage::inline turns {

/// Makes a segment's bytes, of new turns or of those in other segments, in any order.
class segment_builder {
 public:
  /// Counts one occurrence in the turn that `end_turn` will name.
  void add_term(std::string_view term);
  void end_turn(row_id row) { rows_.push_back(row); }
  /// Copies the turns of the sessions that `is_kept`.
  void add_segment(const segment& other, const std::function<bool(std::int64_t)>& is_kept);

  bool empty() const { return rows_.empty(); }
  std::string finish() &&;

 private:
  struct hit {
    std::uint32_t term = 0;
    std::uint32_t row = 0;  ///< Its place in `rows_`.
    std::uint32_t occurrences = 0;
  };
  struct term_state {
    std::uint32_t number = 0;
    std::uint32_t last_hit = 0;
  };
  struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
    using is_avalanching = void;
  };

  term_state& state_of(std::string_view term);
  /// Sorts the rows, and has the hits follow them.
  void sort_rows();

  boost::unordered_flat_map<std::string, term_state, text_hash, std::equal_to<>> terms_;
  std::vector<hit> hits_;
  std::vector<row_id> rows_;
};

}  // namespace gitmem::storage::inline turns
