#include "pipeline/scorer/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "config/embedded.hpp"

namespace gitmem::scorer {
namespace {

/// From the lowest weight to the highest. The steps grow with the square, as most are near zero.
constexpr std::string_view digits = "ZYXWVUTSRQPONMLKJIHGFEDCBA.abcdefghijklmnopqrstuvwxyz";
constexpr auto zero = static_cast<float>(digits.find('.'));
constexpr float largest_weight = 5;
constexpr std::size_t buckets_of_a_line = 16;

float weight_of(char digit) {
  const auto step = (static_cast<float>(digits.find(digit)) - zero) / zero;
  return largest_weight * step * std::abs(step);
}

char digit_of(float weight) {
  const auto step = std::sqrt(std::min(std::abs(weight) / largest_weight, 1.0F));
  return digits[static_cast<std::size_t>(std::lround(zero + std::copysign(step * zero, weight)))];
}

}  // namespace

score score::of_logits(by_category logits) {
  const auto highest = std::ranges::max(logits);
  for (auto& each : logits)
    each = std::exp(each - highest);
  const auto sum = std::reduce(logits.begin(), logits.end());
  for (auto& each : logits)
    each /= sum;
  return {logits};
}

category score::lasts_as() const {
  return std::ranges::max({category::rule, category::environment, category::decision}, {},
                          [&](category kind) { return of(kind); });
}

score score_of(std::span<const feature> features, std::string_view weights) {
  by_category logits{};
  for (const auto& [bucket, value] : features) {
    const auto row = weights.substr((bucket * category_count) + (bucket / buckets_of_a_line));
    for (std::size_t n = 0; n < category_count; ++n)
      logits.at(n) += value * weight_of(row.at(n));
  }
  return score::of_logits(logits);
}

score score_of(std::string_view text, const context& around) {
  return score_of(features_of(text, around), config::embedded("dream/weights.txt"));
}

std::string encode_weights(std::span<const by_category> weights) {
  std::string text;
  for (std::size_t bucket = 0; bucket < weights.size(); ++bucket) {
    std::ranges::transform(weights[bucket], std::back_inserter(text), digit_of);
    if ((bucket + 1) % buckets_of_a_line == 0)
      text += '\n';
  }
  return text;
}

}  // namespace gitmem::scorer
