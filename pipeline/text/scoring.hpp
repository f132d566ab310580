#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "storage/index/reader.hpp"

/// The parts of BM25 that every ranking shares.
namespace gitmem::text {

/// The project's index and the user's, which are ranked as one.
using indexes = std::span<const storage::index_reader>;

/// BM25's weight of a term that `holders` of `rows` have.
inline double rarity(double holders, double rows) {
  return std::log(1 + ((std::max(rows - holders, 0.0) + 0.5) / (holders + 0.5)));
}

/// BM25's worth of repeats: 1 for one occurrence in a text of average length.
struct saturation {
  double k1;
  double b;

  double operator()(double occurrences, double relative_length) const {
    return occurrences * (k1 + 1) / (occurrences + (k1 * (1 - b + (b * relative_length))));
  }
};

}  // namespace gitmem::text
