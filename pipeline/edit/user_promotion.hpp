#pragma once

#include "messages/model/decision.hpp"
#include "messages/requests/promotion.hpp"
#include "pipeline/facts/edits.hpp"

/// From what several projects have alike to the user's memory. Sealed projects and private facts
/// count against a promotion, and never for one.
namespace gitmem::edit {

/// For each rule among `saved` that another project has too, adds a draft for the user's memory to
/// the edits or, with `promote.auto` and no dissent, the rule itself.
result<void> promote_shared_rules(const std::vector<fact>& saved, facts::fact_edits& edits,
                                  const workspace& where);
/// The same for the rules that the edits add or reword.
result<void> promote_shared_rules(facts::fact_edits& edits, const workspace& where);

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

inline result<decision<home_report>> decide(const enrol_request& /*request*/,
                                            const workspace& where) {
  return decision<home_report>{{}, {where.repo().root}};
}

}  // namespace gitmem::edit
