#pragma once

#include "messages/base/text.hpp"

/// Measures how alike two instructions are, whatever their words.
namespace gitmem::text {

/// What an instruction asks for, by which the same one is known in other words.
class weighted_terms {
 public:
  explicit weighted_terms(std::string_view text);

  /// From 0 to 1. An instruction and its opposite have nothing in common.
  double likeness_to(const weighted_terms& other) const;
  /// The share of its terms that at least so many of the others have.
  double share_common_to(const std::vector<const weighted_terms*>& others, double fewest) const;
  std::size_t term_count() const { return terms_.size(); }

 private:
  struct term {
    std::uint64_t hash = 0;  ///< The same for synonyms.
    double weight = 1;
  };

  std::vector<term> terms_;
  double weight_ = 0;
  bool forbids_ = false;
};

/// With this much likeness, two clauses say the same.
inline constexpr double alike = 0.5;

}  // namespace gitmem::text
