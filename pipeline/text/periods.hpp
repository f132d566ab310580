#pragma once

#include <optional>
#include <string_view>

#include "messages/base/error.hpp"
#include "messages/base/time.hpp"

/// Reads the day, month or year that a query names.
namespace gitmem::text {

struct period {
  timestamp from;
  timestamp until;  ///< The first moment after it.
};

/// The first day, month or year that a text names: `2026-03-07`, `7 March 2026`, `March 7th`,
/// `in March`, `in 2026`, `yesterday`, `last week`, `3 days ago`. Without a year it is the latest.
std::optional<period> period_named_in(std::string_view text, timestamp now);

/// An option's value: a date, or anything else that a query can name. Nothing if it is empty.
result<std::optional<period>> read_period(std::string_view flag, const std::string& typed,
                                          timestamp now);

/// 1 inside the period, falling to 0 outside. It falls slower afterwards, since people talk of a
/// thing once it has happened.
double closeness(const period& named, timestamp time);

}  // namespace gitmem::text
