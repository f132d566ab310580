#pragma once

#include "messages/model/decision.hpp"
#include "messages/requests/promotion.hpp"
#include "pipeline/facts/edits.hpp"

/// Lists the facts that several projects have alike, and proposes one for the user's memory.
namespace gitmem::edit {

/// What `propose` asks of a fact.
namespace threshold {
inline constexpr std::size_t projects = 3;
inline constexpr int strength = gitmem::strength::stated;
inline constexpr int days = 7;
}  // namespace threshold

struct survey {
  strings projects;
  std::vector<recurrence> found;  ///< Those of most projects first.
};
/// The indexes of all projects must be current.
result<survey> find_recurrences(const workspace& where);
/// By its key, or by any words that say the same.
result<recurrence> find_recurrence(std::string_view key, const survey& among);

}  // namespace gitmem::edit
