#include "messages/base/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gitmem::inline base {
namespace {

/// Levenshtein's.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> costs(other.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : one) {
    auto diagonal = costs[0]++;
    for (std::size_t n = 1; n < costs.size(); ++n) {
      const auto replaced = diagonal + (letter == other[n - 1] ? 0 : 1);
      diagonal = std::exchange(costs[n], std::min({replaced, costs[n] + 1, costs[n - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::string nearest_word(std::string_view typed, const strings& words) {
  auto too_many = std::clamp<std::size_t>(typed.size() / 2, 2, 4);
  std::string nearest;
  for (const auto& word : words)
    if (word.size() + too_many > typed.size())
      if (const auto slips = edit_distance(typed, word); slips < too_many) {
        too_many = slips;
        nearest = word;
      }
  return nearest;
}

}  // namespace gitmem::inline base
