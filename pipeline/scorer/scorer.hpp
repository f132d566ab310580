#pragma once

#include <array>
#include <span>
#include <string>

#include "messages/base/names.hpp"
#include "pipeline/scorer/features.hpp"

/// A logistic regression that tells whether a person's words will hold in other work.
namespace gitmem::scorer {

enum class category {
  none,
  habit,  ///< A way of working, which is a rule if it recurs.
  rule,
  environment,
  decision,
};
constexpr auto names_of(category) {
  return names("none", "habit", "rule", "environment", "decision");
}
inline constexpr std::size_t category_count = names_of(category{}).size();

/// One number for each category.
using by_category = std::array<float, category_count>;

struct score {
  by_category probabilities{};

  static score of_logits(by_category logits);

  double of(category kind) const { return probabilities.at(static_cast<std::size_t>(kind)); }
  /// That the words last as they stand, without having to recur.
  double lasts() const { return 1 - of(category::none) - of(category::habit); }
  /// The likeliest of rule, environment and decision.
  category lasts_as() const;
};

/// With this much, the scorer needs no other sign that words last.
inline constexpr double beyond_doubt = 0.9;

/// With the embedded weights, or with others that `encode_weights` made.
score score_of(std::string_view text, const context& around = {});
score score_of(std::span<const feature> features, std::string_view weights);

/// One character a weight and one line for every few buckets, so that nothing has to be parsed.
std::string encode_weights(std::span<const by_category> weights);

}  // namespace gitmem::scorer
