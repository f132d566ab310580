#pragma once

#include <functional>
#include <vector>

#include "config/workspace.hpp"

/// Turns texts into vectors through the chosen provider.
namespace gitmem::providers {

/// Voyage takes 128 texts and 120,000 tokens at once, and OpenAI more. A local model may end at
/// 512 tokens a text.
inline constexpr std::size_t texts_of_a_batch = 96;
inline constexpr std::size_t bytes_embedded = 1000;

struct embedding_order {
  strings texts;  ///< At most a batch, and none empty. For a server they are redacted and cut.
  bool is_query = false;
  bool is_awaited = false;  ///< A search waits, so it gets a short time and no second try.
  std::function<bool()> is_cancelled = [] { return false; };
};

/// Stands for the chosen model. Fails with the steps that the user must take before anything can be
/// embedded.
result<std::string> vector_space(const workspace& where);

/// A vector for each text, all of one length.
result<std::vector<std::vector<float>>> embed(const embedding_order& order, const workspace& where);

}  // namespace gitmem::providers
