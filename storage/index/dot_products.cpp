// The one place that knows a processor: AVX2 where x86-64 has it, and else what the compiler makes
// of a plain loop, such as SSE2 or NEON.

#include "storage/index/vectors.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gitmem::storage::inline index {
namespace {

constexpr std::size_t lane_count = 32;

std::int32_t portable_dot(const std::int8_t* query, const std::int8_t* row, std::size_t width) {
  std::int32_t sum = 0;
  for (std::size_t block = 0; block < width; block += lane_count)
    for (std::size_t n = 0; n < lane_count; ++n)
      sum += query[block + n] * row[block + n];
  return sum;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::int32_t avx2_dot(const std::int8_t* query, const std::int8_t* row,
                                              std::size_t width) {
  constexpr std::size_t bytes_fetched_ahead = 2048;
  auto sums = _mm256_setzero_si256();
  for (std::size_t block = 0; block < width; block += lane_count) {
    __builtin_prefetch(row + block + bytes_fetched_ahead);
    const auto left = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(query + block));
    const auto right = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(row + block));
    // The instruction multiplies unsigned by signed bytes, so one sign moves to the other side.
    const auto pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(left), _mm256_sign_epi8(right, left));
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  }
  auto half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
  half = _mm_hadd_epi32(half, half);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}
#endif

}  // namespace

std::vector<std::int32_t> dot_products(std::span<const std::int8_t> query,
                                       std::span<const std::int8_t> codes) {
  auto* dot = portable_dot;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    dot = avx2_dot;
#endif
  std::vector<std::int32_t> products(codes.size() / query.size());
  for (std::size_t n = 0; n < products.size(); ++n)
    products[n] = dot(query.data(), codes.data() + (n * query.size()), query.size());
  return products;
}

}  // namespace gitmem::storage::inline index
