#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// The numbers of a BERT encoder, in the form in which they are multiplied.
namespace gitmem::encoder {

/// A matrix is stored in panels of so many outputs. Within a panel, each output has its weights for
/// a few inputs side by side, which is what the dot-product instructions of x86 and Arm take.
inline constexpr std::size_t panel_width = 64;
inline constexpr std::size_t inputs_of_a_step = 4;
/// Attention sums so many rows at once, so a head's width is a multiple of it.
inline constexpr std::size_t attention_tile = 8;
/// Not 128, so that every code can be negated.
inline constexpr int largest_code = 127;

struct model_shape {
  std::uint32_t vocabulary = 0;
  std::uint32_t width = 0;
  std::uint32_t inner_width = 0;
  std::uint32_t layers = 0;
  std::uint32_t heads = 0;
  std::uint32_t most_tokens = 0;  ///< A text is cut there.
  float epsilon = 0;              ///< Of the layer norms.
};

/// A byte for each weight, and a scale for each output.
struct linear {
  std::span<const std::int8_t> codes;
  std::span<const float> scales;
  std::span<const std::int32_t> code_sums;
  std::span<const float> biases;

  std::size_t outputs() const { return scales.size(); }
  std::size_t inputs() const { return codes.size() / outputs(); }
};

struct layer_norm {
  std::span<const float> gains;
  std::span<const float> biases;
};

struct layer {
  linear queries_keys_values;
  linear attention_output;
  layer_norm after_attention;
  linear expansion;
  linear contraction;
  layer_norm after_contraction;
};

struct weights {
  model_shape shape;
  std::span<const std::int8_t> token_codes;  ///< A row for each token.
  std::span<const float> token_scales;
  std::span<const float> positions;  ///< With the embedding of the first segment added.
  layer_norm after_embedding;
  std::vector<layer> layers;
};

}  // namespace gitmem::encoder
