#pragma once

#include "pipeline/encoder/weights.hpp"

/// Runs the encoder's layers, with the best vector instructions that the processor has.
namespace gitmem::encoder {

using token_list = std::vector<int>;
using unit_vector = std::vector<float>;

/// For each text, the mean of its tokens' last states, at length 1. A text has at least one token
/// and at most `most_tokens`. Its vector does not depend on the others, which only share the cost
/// of reading the weights.
std::vector<unit_vector> run_transformer(const weights& model, std::span<const token_list> texts);

}  // namespace gitmem::encoder
