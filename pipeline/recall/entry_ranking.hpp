#pragma once

#include <functional>

#include "pipeline/text/query.hpp"
#include "pipeline/text/scoring.hpp"

namespace gitmem::recall {

/// An entry, and where it came from.
struct indexed_entry {
  storage::entry item;
  const storage::index_reader* index = nullptr;
  storage::row_id row = 0;
};

/// How one word of the query shows in an entry.
struct word_match {
  std::size_t word = 0;  ///< Its position in the query.
  std::string term;
  double weight = 1;      ///< Less than 1 for a synonym.
  double holders = 1;     ///< How many entries have the term.
  bool in_text = true;    ///< Otherwise only among its triggers and tags.
  bool in_order = false;  ///< Next to the word before it, as in the query.
};

struct ranked_entry : indexed_entry {
  double score = 0;
  double relevance = 0;  ///< From 0 to 1: how much of the query it answers.
  std::vector<word_match> matches;
  double cosine = 0;  ///< With the query, if both have a vector.
};

struct ranking_effort {
  /// How many of the best by their terms alone are read and scored in full.
  std::size_t entries = 0;
  /// A commoner term finds only its newest rows, but counts in every entry that is read.
  std::size_t rows_per_term = storage::index_reader::unlimited;
};

using entry_filter = std::function<bool(const storage::entry&)>;

/// Facts and notes, the best first. Search, `inject`, hooks and MCP all rank with this.
std::vector<ranked_entry> rank_entries(text::indexes stores, const text::query& asked,
                                       const ranking_effort& effort,
                                       const entry_filter& wanted = {});

}  // namespace gitmem::recall
