#include "bench/scorer/training.hpp"

#include <algorithm>
#include <cmath>

namespace gitmem::scorer {
namespace {

constexpr int rounds = 300;
constexpr float step = 0.3F;
constexpr float shrinkage = 1.5F;
/// Few real sentences last, and each has to count against the many that do not.
constexpr float worth_of_a_real_label = 2.5F;

using table = std::vector<by_category>;

void add_gradient(const example& taught, const table& weights, table& gradient) {
  by_category logits{};
  for (const auto& [bucket, value] : taught.features)
    for (std::size_t n = 0; n < category_count; ++n)
      logits[n] += value * weights[bucket][n];
  auto errors = score::of_logits(logits).probabilities;
  errors[static_cast<std::size_t>(taught.label)] -= 1;
  const auto worth =
      taught.project.empty() || taught.label == category::none ? 1 : worth_of_a_real_label;
  for (const auto& [bucket, value] : taught.features)
    for (std::size_t n = 0; n < category_count; ++n)
      gradient[bucket][n] += worth * value * errors[n];
}

}  // namespace

// AdaGrad over all examples at once, with an L2 penalty.
std::string train(const examples& taught) {
  table weights(bucket_count);
  table squares(bucket_count);
  for (int round = 0; round < rounds; ++round) {
    table gradient(bucket_count);
    for (const auto& each : taught)
      add_gradient(each, weights, gradient);
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket)
      for (std::size_t n = 0; n < category_count; ++n) {
        const auto slope = gradient[bucket][n] + (shrinkage * weights[bucket][n]);
        squares[bucket][n] += slope * slope;
        weights[bucket][n] -= step * slope / std::sqrt(squares[bucket][n] + 1);
      }
  }
  return encode_weights(weights);
}

}  // namespace gitmem::scorer
