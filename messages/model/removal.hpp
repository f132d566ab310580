#pragma once

#include <optional>
#include <string>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"

/// Why a fact was removed, and what keeps it from coming back.
namespace gitmem::inline model {

enum class removal_reason {
  forget,
  prune,
  undo,
  retract,   ///< Its session grew and no longer supports it. It may be learned again.
  merge,     ///< Another fact says the same.
  withdraw,  ///< A person took the rule back.
  purge,     ///< Its session was purged.
};
constexpr auto names_of(removal_reason) {
  return names("forget", "prune", "undo", "retract", "merge", "withdraw", "purge");
}

/// Keeps a forgotten fact, and any text that matches, from being learned or said again.
struct tombstone {
  std::string fact_id;
  std::string match;  ///< A regular expression, found anywhere in the text.
  std::string reason;
  std::string author = "human";
  timestamp created;
  std::optional<timestamp> expires;
  strings suppress_from = {"gather", "rederive", "audit"};
  std::string wording;  ///< The digest of a text, which keeps that out without quoting it.
};

}  // namespace gitmem::inline model
