#include "pipeline/scorer/scorer.hpp"

#include <random>

#include "tests/support/sandbox.hpp"

namespace gitmem::scorer {
namespace {

TEST_CASE("the scorer tells words that last from those of the moment") {
  CHECK(score_of("Every public function needs a docstring.").lasts_as() == category::rule);
  CHECK(score_of("FYI the metrics server listens on port 9102").lasts_as() ==
        category::environment);
  for (const auto* passing : {"why is the page blank?", "thanks, that works", "rename x to total"})
    CHECK_MESSAGE(score_of(passing).lasts() < 0.2, std::string{passing});
}

TEST_CASE("names and values count by their kind alone") {
  const auto buckets = [](const char* text) {
    std::vector<std::uint32_t> found;
    for (const auto& each : features_of(text, {}))
      found.push_back(each.bucket);
    return found;
  };
  CHECK(buckets("keep src/a.py under 300 lines") == buckets("keep lib/deep/b.rs under 45 lines"));
  CHECK(buckets("keep it") != buckets("drop it"));
}

TEST_CASE("words that the agent wrote into its instruction file score higher") {
  const auto* words = "use the staging bucket for uploads";
  CHECK(score_of(words, {.written_down = true}).of(category::none) <
        score_of(words).of(category::none));
}

TEST_CASE("encoded weights give nearly the scores of the exact ones") {
  std::mt19937 random{3};
  std::uniform_real_distribution<float> any_weight{-1, 1};
  std::vector<by_category> weights(bucket_count);
  for (auto& row : weights)
    for (auto& weight : row)
      weight = any_weight(random);
  const auto encoded = encode_weights(weights);
  for (int round = 0; round < 200; ++round) {
    const feature only{static_cast<std::uint32_t>(random() % bucket_count), 1};
    const auto exact = score::of_logits(weights[only.bucket]);
    REQUIRE(std::abs(score_of({&only, 1}, encoded).lasts() - exact.lasts()) < 0.05);
  }
}

}  // namespace
}  // namespace gitmem::scorer
