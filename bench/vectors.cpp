#include "storage/index/vectors.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "bench/harness.hpp"

namespace gitmem::bench {

result<std::vector<row>> vectors() {
  constexpr std::size_t count = 100'000;
  constexpr std::size_t dimensions = 384;
  constexpr std::size_t rounds = 21;
  constexpr double least_cosine = 0.25;
  using clock = std::chrono::steady_clock;

  std::mt19937 random{1};
  std::uniform_real_distribution<float> spread{-1, 1};
  std::vector<float> exact(count * dimensions);
  std::ranges::generate(exact, [&] { return spread(random); });
  const auto vector_at = [&](std::size_t n) {
    return std::span<const float>{exact}.subspan(n * dimensions, dimensions);
  };
  const machine box;
  const auto path = box.root / "vectors.bin";
  storage::vector_file_writer writer;
  for (std::size_t n = 0; n < count; ++n)
    writer.add({n, static_cast<std::int64_t>(n)}, storage::quantise(vector_at(n)));
  GITMEM_CHECK(writer.store(path));

  std::vector<seconds> scans;
  std::vector<seconds> plain_scans;
  std::vector<float> products(count);
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto query = vector_at(round * (count / rounds));
    const auto began = clock::now();
    const auto found =
        storage::vector_file::open(path).near(storage::quantise(query), least_cosine);
    const auto between = clock::now();
    for (std::size_t n = 0; n < count; ++n)
      products[n] = std::inner_product(query.begin(), query.end(), vector_at(n).begin(), 0.0F);
    plain_scans.emplace_back(clock::now() - between);
    scans.emplace_back(between - began);
    if (found.empty() || std::ranges::max(found, {}, &storage::neighbour::cosine).label.row !=
                             std::ranges::max_element(products) - products.begin())
      return fail(errc::invalid, "the quantised scan missed the nearest vector");
  }
  const auto* work = "map and scan 100,000 x 384";
  return std::vector<row>{{work, median(scans), "a loop over floats", median(plain_scans)},
                          {work, median(scans), "its budget", std::chrono::milliseconds{10}, 1}};
}

}  // namespace gitmem::bench
