#pragma once

#include <unordered_map>

#include "storage/index/vectors.hpp"

/// Measures how alike two instructions are, whatever their words.
namespace gitmem::text {

/// Vectors, by the hashes of their texts.
using meanings = std::unordered_map<std::uint64_t, storage::quantised>;

/// What an instruction asks for, by which the same one is known in other words.
class weighted_terms {
 public:
  explicit weighted_terms(std::string_view text, const meanings& known = {});

  /// From 0 to 1. An instruction and its opposite have nothing in common.
  double likeness_to(const weighted_terms& other) const;
  /// The share of its terms that at least so many of the others have, or say in other words.
  double share_common_to(const std::vector<const weighted_terms*>& others, double fewest) const;
  std::size_t term_count() const { return terms_.size(); }

 private:
  struct term {
    std::uint64_t hash = 0;  ///< The same for synonyms.
    double weight = 1;
  };

  bool is_paraphrase_of(const weighted_terms& other) const;

  storage::quantised meaning_;
  std::vector<term> terms_;
  double weight_ = 0;
  bool forbids_ = false;
};

/// With this much likeness, two clauses say the same.
inline constexpr double alike = 0.5;

}  // namespace gitmem::text
