// Highway compiles this file once for each set of vector instructions, and picks one at run time.
//
// The linear layers, which are nine tenths of the work, multiply bytes: the weights are stored so,
// and each token's activations are rounded to their own range first. The rest is done in floats.

#include "pipeline/encoder/transformer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#ifndef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/encoder/transformer.cpp"
#define HWY_WANT_AVX3_DL
// Tiles need vectors of a known size, and AVX-512 helps little without its dot product.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/aligned_allocator.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace gitmem::encoder::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> of_floats;
constexpr hn::ScalableTag<std::int32_t> of_integers;
using floats = hn::Vec<hn::ScalableTag<float>>;
using integers = hn::Vec<hn::ScalableTag<std::int32_t>>;
constexpr std::size_t lanes = hn::MaxLanes(of_floats);

// `add_dot_products` adds to each lane the dot product of its four bytes in the two vectors.
// Highway 1.0 has no such operation. A tile's sums fill the registers that its operands leave.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = 4;
/// The instruction takes the inputs as unsigned.
constexpr int input_offset = 128;

HWY_INLINE integers add_dot_products(integers sums, integers inputs, integers codes) {
  // Highway 1.0 checks the processor for it, but does not enable its intrinsic.
  asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(inputs.raw), "v"(codes.raw));
  return sums;
}
#elif HWY_TARGET == HWY_AVX2
constexpr std::size_t tile_rows = 2;
constexpr std::size_t tile_vectors = 4;
constexpr int input_offset = 0;

/// The instruction multiplies unsigned by signed bytes, so one sign moves to the other side.
HWY_INLINE integers add_dot_products(integers sums, integers inputs, integers codes) {
  const auto pairs =
      _mm256_maddubs_epi16(_mm256_abs_epi8(inputs.raw), _mm256_sign_epi8(codes.raw, inputs.raw));
  return hn::Add(sums, integers{_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))});
}
#elif HWY_ARCH_ARM_A64 && HWY_TARGET < HWY_EMU128
constexpr std::size_t tile_rows = 4;
constexpr std::size_t tile_vectors = 4;
constexpr int input_offset = 0;

HWY_INLINE integers add_dot_products(integers sums, integers inputs, integers codes) {
  const auto left = vreinterpretq_s8_s32(inputs.raw);
  const auto right = vreinterpretq_s8_s32(codes.raw);
#ifdef __ARM_FEATURE_DOTPROD
  return integers{vdotq_s32(sums.raw, left, right)};
#else
  const auto pairs =
      vpaddq_s16(vmull_s8(vget_low_s8(left), vget_low_s8(right)), vmull_high_s8(left, right));
  return integers{vpadalq_s16(sums.raw, pairs)};
#endif
}
#else
constexpr std::size_t tile_rows = 4;
constexpr std::size_t tile_vectors = 2;
constexpr int input_offset = 0;

template <int Place>
HWY_INLINE integers byte_at(integers words) {
  return hn::ShiftRight<24>(hn::ShiftLeft<24 - (8 * Place)>(words));
}

HWY_INLINE integers add_dot_products(integers sums, integers inputs, integers codes) {
  return sums + (byte_at<0>(inputs) * byte_at<0>(codes)) +
         (byte_at<1>(inputs) * byte_at<1>(codes)) + (byte_at<2>(inputs) * byte_at<2>(codes)) +
         (byte_at<3>(inputs) * byte_at<3>(codes));
}
#endif

constexpr std::size_t tile_width = tile_vectors * lanes;

HWY_INLINE floats splat(float value) {
  return hn::Set(of_floats, value);
}

HWY_INLINE floats load(const float* from) {
  return hn::Load(of_floats, from);
}

HWY_INLINE float sum_of(floats values) {
  return hn::GetLane(hn::SumOfLanes(of_floats, values));
}

/// Within 0.0002 of its value, in a third of the time that an exact one takes. The exponent is held
/// to a range outside which the result counts for nothing, since subnormal numbers are slow.
HWY_INLINE floats two_to_the(floats exponent) {
  exponent = hn::Min(hn::Max(exponent, splat(-40)), splat(40));
  const auto whole = hn::NearestInt(exponent);
  const auto rest = exponent - hn::ConvertTo(of_floats, whole);
  auto power = hn::MulAdd(rest, splat(0.05517165F), splat(0.24261113F));
  power = hn::MulAdd(hn::MulAdd(power, rest, splat(0.69326099F)), rest, splat(0.99992807F));
  return hn::BitCast(of_floats, hn::BitCast(of_integers, power) + hn::ShiftLeft<23>(whole));
}

/// By the usual approximation, which is within 0.0005.
HWY_INLINE floats gelu(floats x) {
  return x /
         (splat(1) + two_to_the(x * hn::MulAdd(x * x, splat(-0.10294324F), splat(-2.3022082F))));
}

/// Rows of zeros that start on a vector's boundary. A tile may run into a few spare rows.
template <class T>
class matrix {
 public:
  matrix(std::size_t rows, std::size_t width)
      : width_{width}, cells_{hwy::AllocateAligned<T>((rows + attention_tile) * width)} {
    std::fill_n(cells_.get(), (rows + attention_tile) * width, T{});
  }

  std::size_t width() const { return width_; }
  T* operator[](std::size_t row) const { return cells_.get() + (row * width_); }

 private:
  std::size_t width_;
  hwy::AlignedFreeUniquePtr<T[]> cells_;
};

/// A value is `scale * (code - zero)`.
struct code_range {
  float scale = 0;
  int zero = 0;
  float outlier = 0;  ///< A value that was left out of the codes.
  std::size_t outlier_at = 0;
};

code_range round_to_codes(const float* values, std::size_t count, std::int8_t* codes) {
  auto least = splat(0);
  auto most = splat(0);
  for (std::size_t n = 0; n < count; n += lanes) {
    least = hn::Min(least, load(values + n));
    most = hn::Max(most, load(values + n));
  }
  const float low = hn::GetLane(hn::MinOfLanes(of_floats, least));
  const float high = hn::GetLane(hn::MaxOfLanes(of_floats, most));
  // One code is spare, since both ends may be rounded outwards.
  const float steps = ((2 * largest_code) - 1) / std::max(high - low, 1e-6F);
  const int zero = -largest_code - static_cast<int>(std::lrint(low * steps));
  const hn::Rebind<std::int8_t, hn::ScalableTag<float>> of_bytes;
  const auto offset = hn::Set(of_bytes, static_cast<std::int8_t>(input_offset));
  for (std::size_t n = 0; n < count; n += lanes) {
    const auto rounded = hn::NearestInt(load(values + n) * splat(steps));
    hn::Store(hn::DemoteTo(of_bytes, rounded + hn::Set(of_integers, zero)) ^ offset, of_bytes,
              codes + n);
  }
  return {1 / steps, zero + input_offset};
}

/// BERT keeps one huge value in the states of the marks at a text's ends. It would leave the others
/// only a few codes, which shows in the vector of a short text.
code_range round_all_but_outlier(float* values, std::size_t count, std::int8_t* codes) {
  const auto [least, most] = std::minmax_element(values, values + count);
  auto* peak = -*least > *most ? least : most;
  const float outlier = std::exchange(*peak, 0.0F);
  auto range = round_to_codes(values, count, codes);
  *peak = range.outlier = outlier;
  range.outlier_at = static_cast<std::size_t>(peak - values);
  return range;
}

/// The products of a few rows of inputs with a few vectors of a panel's outputs.
HWY_NOINLINE void multiply_tile(const std::int8_t* inputs, std::size_t count,
                                const std::int32_t* codes, std::int32_t* products) {
  integers sums[tile_rows * tile_vectors];
#pragma GCC unroll 32
  for (auto& sum : sums)
    sum = hn::Zero(of_integers);
  for (std::size_t n = 0; n < count; n += inputs_of_a_step, codes += panel_width) {
#pragma GCC unroll 8
    for (std::size_t row = 0; row < tile_rows; ++row) {
      std::int32_t step = 0;
      std::memcpy(&step, inputs + (row * count) + n, sizeof step);
#pragma GCC unroll 8
      for (std::size_t part = 0; part < tile_vectors; ++part) {
        auto& sum = sums[(row * tile_vectors) + part];
        sum = add_dot_products(sum, hn::Set(of_integers, step),
                               hn::Load(of_integers, codes + (part * lanes)));
      }
    }
  }
#pragma GCC unroll 32
  for (std::size_t n = 0; n < tile_rows * tile_vectors; ++n)
    hn::Store(sums[n], of_integers, products + (n * lanes));
}

/// `sums[j]` becomes the sum over `i` of `factors[j * j_step + i * i_step] * vectors[i]`, for a
/// tile of `j`.
HWY_INLINE void weigh_vectors(const float* vectors, std::size_t count, const float* factors,
                              std::size_t j_step, std::size_t i_step, float* sums) {
  floats tile[attention_tile];
#pragma GCC unroll 8
  for (auto& sum : tile)
    sum = splat(0);
  for (std::size_t i = 0; i < count; ++i, factors += i_step) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < attention_tile; ++j)
      tile[j] = hn::MulAdd(splat(factors[j * j_step]), load(vectors + (i * lanes)), tile[j]);
  }
#pragma GCC unroll 8
  for (std::size_t j = 0; j < attention_tile; ++j)
    hn::Store(tile[j], of_floats, sums + (j * lanes));
}

/// Turns scores, which are powers of two, into the numerators of their softmax, and returns its
/// denominators.
floats exponentiate(float* scores, std::size_t count) {
  auto peak = load(scores);
  for (std::size_t n = 1; n < count; ++n)
    peak = hn::Max(peak, load(scores + (n * lanes)));
  auto total = splat(0);
  for (std::size_t n = 0; n < count; ++n) {
    const auto share = two_to_the(load(scores + (n * lanes)) - peak);
    hn::Store(share, of_floats, scores + (n * lanes));
    total += share;
  }
  return total;
}

enum class output { plain, through_gelu, added };

/// The tokens of several texts, a row each, on their way through the layers.
class forward_pass {
 public:
  forward_pass(const weights& model, std::span<const token_list> texts, std::size_t rows)
      : model_{model}, texts_{texts}, rows_{rows} {}

  std::vector<unit_vector> run() {
    look_up_tokens();
    normalise(model_.after_embedding);
    for (const auto& each : model_.layers) {
      apply<output::plain>(each.queries_keys_values, states_, projections_);
      for (std::size_t first = 0; const auto& text : texts_) {
        for (std::size_t head = 0; head < width_; head += head_width_)
          for (std::size_t query = 0; query < text.size(); query += lanes)
            attend(first, text.size(), query, head);
        first += text.size();
      }
      apply<output::added>(each.attention_output, attended_, states_);
      normalise(each.after_attention);
      apply<output::through_gelu>(each.expansion, states_, expanded_);
      apply<output::added>(each.contraction, expanded_, states_);
      normalise(each.after_contraction);
    }
    return pool();
  }

 private:
  void look_up_tokens() {
    for (std::size_t row = 0; const auto& text : texts_)
      for (std::size_t place = 0; place < text.size(); ++place, ++row) {
        const auto token = static_cast<std::size_t>(text[place]);
        for (std::size_t n = 0; n < width_; ++n)
          states_[row][n] =
              (model_.token_scales[token] * model_.token_codes[(token * width_) + n]) +
              model_.positions[(place * width_) + n];
      }
  }

  void normalise(const layer_norm& norm) {
    const auto count = static_cast<float>(width_);
    for (std::size_t row = 0; row < rows_; ++row) {
      auto* values = states_[row];
      auto sums = splat(0);
      for (std::size_t n = 0; n < width_; n += lanes)
        sums += load(values + n);
      const auto mean = splat(sum_of(sums) / count);
      auto squares = splat(0);
      for (std::size_t n = 0; n < width_; n += lanes)
        squares = hn::MulAdd(load(values + n) - mean, load(values + n) - mean, squares);
      const auto scale = splat(1 / std::sqrt((sum_of(squares) / count) + model_.shape.epsilon));
      for (std::size_t n = 0; n < width_; n += lanes)
        hn::Store(hn::MulAdd((load(values + n) - mean) * scale, load(&norm.gains[n]),
                             load(&norm.biases[n])),
                  of_floats, values + n);
    }
  }

  template <output How>
  void apply(const linear& map, const matrix<float>& from, const matrix<float>& to) {
    const auto count = map.inputs();
    for (std::size_t row = 0; const auto& text : texts_)
      for (std::size_t place = 0; place < text.size(); ++place, ++row)
        ranges_[row] = place == 0 || place + 1 == text.size()
                           ? round_all_but_outlier(from[row], count, codes_[0] + (row * count))
                           : round_to_codes(from[row], count, codes_[0] + (row * count));
    HWY_ALIGN std::int32_t products[tile_rows * tile_width];
    for (std::size_t first = 0; first < map.outputs(); first += tile_width) {
      const auto within = first % panel_width;
      const auto* codes =
          reinterpret_cast<const std::int32_t*>(&map.codes[(first - within) * count]) + within;
      for (std::size_t top = 0; top < rows_; top += tile_rows) {
        multiply_tile(codes_[0] + (top * count), count, codes, products);
        for (std::size_t row = top; row < std::min(top + tile_rows, rows_); ++row)
          store_outputs<How>(products + ((row - top) * tile_width), ranges_[row], map, codes, first,
                             to[row]);
      }
    }
  }

  /// One row of a tile.
  template <output How>
  static HWY_INLINE void store_outputs(const std::int32_t* products, const code_range range,
                                       const linear map, const std::int32_t* codes,
                                       std::size_t first, float* row) {
    codes += range.outlier_at / inputs_of_a_step * panel_width;
    const auto bits_above = static_cast<int>(24 - (8 * (range.outlier_at % inputs_of_a_step)));
#pragma GCC unroll 4
    for (std::size_t n = 0; n < tile_width; n += lanes) {
      const auto at = first + n;
      const auto sums =
          hn::Load(of_integers, products + n) -
          (hn::Set(of_integers, range.zero) * hn::Load(of_integers, &map.code_sums[at]));
      auto values = hn::ConvertTo(of_floats, sums) * splat(range.scale);
      if (range.outlier != 0) {
        const auto its_codes =
            hn::ShiftRight<24>(hn::ShiftLeftSame(hn::Load(of_integers, codes + n), bits_above));
        values = hn::MulAdd(hn::ConvertTo(of_floats, its_codes), splat(range.outlier), values);
      }
      values = hn::MulAdd(values, load(&map.scales[at]), load(&map.biases[at]));
      if constexpr (How == output::through_gelu)
        values = gelu(values);
      if constexpr (How == output::added)
        values += load(row + at);
      hn::Store(values, of_floats, row + at);
    }
  }

  /// One head, for as many of a text's tokens as a vector has lanes. With a lane for each query,
  /// no sum has to cross lanes.
  HWY_NOINLINE void attend(std::size_t first, std::size_t length, std::size_t query,
                           std::size_t head) {
    const auto queries = std::min(lanes, length - query);
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(head_width_));
    for (std::size_t lane = 0; lane < queries; ++lane)
      for (std::size_t n = 0; n < head_width_; ++n)
        transposed_[0][(n * lanes) + lane] = scale * projections_[first + query + lane][head + n];
    for (std::size_t key = 0; key < length; key += attention_tile)
      weigh_vectors(transposed_[0], head_width_, projections_[first + key] + width_ + head,
                    projections_.width(), 1, scores_[key]);
    const auto share = splat(1) / exponentiate(scores_[0], length);
    for (std::size_t n = 0; n < head_width_; n += attention_tile)
      weigh_vectors(scores_[0], length, projections_[first] + (2 * width_) + head + n, 1,
                    projections_.width(), transposed_[n]);
    for (std::size_t n = 0; n < head_width_; ++n)
      hn::Store(load(transposed_[n]) * share, of_floats, transposed_[n]);
    for (std::size_t lane = 0; lane < queries; ++lane)
      for (std::size_t n = 0; n < head_width_; ++n)
        attended_[first + query + lane][head + n] = transposed_[0][(n * lanes) + lane];
  }

  std::vector<unit_vector> pool() const {
    std::vector<unit_vector> means;
    for (std::size_t row = 0; const auto& text : texts_) {
      auto& mean = means.emplace_back(width_);
      for (const auto end = row + text.size(); row < end; ++row)
        for (std::size_t n = 0; n < width_; n += lanes)
          hn::StoreU(hn::LoadU(of_floats, &mean[n]) + load(states_[row] + n), of_floats, &mean[n]);
      const float length =
          std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 1e-12F));
      for (auto& value : mean)
        value /= length;
    }
    return means;
  }

  const weights& model_;
  std::span<const token_list> texts_;
  std::size_t rows_;
  std::size_t width_ = model_.shape.width;
  std::size_t head_width_ = width_ / model_.shape.heads;

  matrix<float> states_{rows_, width_};
  matrix<float> projections_{rows_, 3 * width_};
  matrix<float> attended_{rows_, width_};
  matrix<float> expanded_{rows_, model_.shape.inner_width};
  /// The inputs of the linear layer at hand, with rows as long as those.
  matrix<std::int8_t> codes_{rows_, std::max(width_, expanded_.width())};
  std::vector<code_range> ranges_ = std::vector<code_range>(rows_);
  matrix<float> transposed_{head_width_, lanes};
  matrix<float> scores_{rows_, lanes};
};

}  // namespace

std::vector<unit_vector> run_layers(const weights& model, std::span<const token_list> texts) {
  std::size_t rows = 0;
  for (const auto& text : texts)
    rows += text.size();
  return forward_pass{model, texts, rows}.run();
}

}  // namespace gitmem::encoder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gitmem::encoder {

HWY_EXPORT(run_layers);

std::vector<unit_vector> run_transformer(const weights& model, std::span<const token_list> texts) {
  return HWY_DYNAMIC_DISPATCH(run_layers)(model, texts);
}

}  // namespace gitmem::encoder
#endif
