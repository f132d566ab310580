#pragma once

#include "messages/base/text.hpp"

namespace gitmem::inline base {

/// The word that takes the fewest slips of the hand to get from what was typed. Empty if none is
/// near enough to have been meant.
std::string nearest_word(std::string_view typed, const strings& words);

}  // namespace gitmem::inline base
