#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

/// What the scorer sees of a person's words.
namespace gitmem::scorer {

/// What the session shows around the words. All false is a short message in mid-conversation.
struct context {
  bool opens_session = false;
  bool in_long_message = false;
  bool listed = false;
  bool interrupts = false;    ///< The agent was stopped in the middle of its tool calls.
  bool written_down = false;  ///< The agent then wrote the words into its instruction file.
};

inline constexpr std::size_t bucket_count = std::size_t{1} << 15;

/// A hashed word, pair of words, word stem or sign of the context, and how much it counts.
struct feature {
  std::uint32_t bucket = 0;
  float value = 0;
};

/// The weights are stored by bucket, so a change here needs the scorer trained again.
std::vector<feature> features_of(std::string_view text, const context& around);

}  // namespace gitmem::scorer
