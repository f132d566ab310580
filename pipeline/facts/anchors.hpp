#pragma once

#include "messages/model/fact.hpp"

namespace gitmem::facts {

enum class anchor_state { fresh, moved, changed, gone, unchecked };
constexpr auto names_of(anchor_state) {
  return names("fresh", "moved", "changed", "gone", "unchecked");
}

constexpr bool is_stale(anchor_state state) {
  return state == anchor_state::changed || state == anchor_state::gone;
}

/// Whether the checkout's code still agrees with an anchor. Starts no process.
anchor_state check_anchor(const code_anchor& anchor, const fs::path& checkout);

}  // namespace gitmem::facts
