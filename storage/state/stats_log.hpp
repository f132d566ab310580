#pragma once

#include <functional>

#include "config/workspace.hpp"

/// This machine's counts of what memory did, in `state/stats/`, a file a day. A line holds a
/// project, a counter, one of the program's own words and a number, and so none of a user's text.
namespace gitmem::storage::inline state {

enum class counter {
  lookup,    ///< By what asked: the moment of a hook or of `inject`, or `search`.
  answered,  ///< The lookups that brought something.
  said,      ///< Lines handed to an agent, by their sort.
  tokens,
  used,
  curator,  ///< By verdict.
  curator_reason,
  dream,         ///< Dreams that ran.
  dream_change,  ///< By kind of change.
};
constexpr auto names_of(counter) {
  return names("lookup", "answered", "said", "tokens", "used", "curator", "curator-reason", "dream",
               "dream-change");
}

struct count {
  counter what = counter::lookup;
  std::string_view detail;  ///< Never a user's text.
  std::size_t amount = 1;
};

/// Appends to today's file, unless `stats.enabled` is off. Counts that cannot be written are lost.
void add_counts(const std::vector<count>& counts, const workspace& where);
/// For one search by a person or an agent.
void count_search(std::size_t hits, const workspace& where);

using count_visitor =
    std::function<void(const std::string& date, std::string_view project, const count& counted)>;
/// From the date on, which is spelt as `iso_date` does. Lines that cannot be read are passed over.
result<void> visit_counts(const config::home& home, std::string_view first_date,
                          const count_visitor& visit);

/// Deletes the counts of one project or, without a name, of all.
result<void> reset_counts(const config::home& home, std::string_view project);

}  // namespace gitmem::storage::inline state
