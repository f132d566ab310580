#pragma once

#include "messages/model/fact.hpp"

/// Checks whether the code that a fact was read from is still there.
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

/// The same, where an anchor without a snippet goes by the hash of its whole file. Hooks have no
/// git library to hash with.
anchor_state check_anchor(const code_anchor& anchor, const fs::path& checkout,
                          std::string (*hash_of)(const fs::path& file));

/// What stands today where an anchor's code was.
struct present_code {
  int line = 1;
  std::string text;
  /// It sets the same name as the anchor's code did. Otherwise these are the lines around its
  /// place.
  bool is_successor = false;
};
/// Nothing if the file cannot be read. The text is not redacted.
std::optional<present_code> code_in_place_of(const code_anchor& anchor, const fs::path& checkout);

}  // namespace gitmem::facts
