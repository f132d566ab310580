#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

/// The clock, and times as ISO 8601 text.
namespace gitmem::inline base {

using timestamp = std::chrono::sys_time<std::chrono::microseconds>;

/// The time that `UMX_NOW` names, and without it that of the system.
timestamp now();
/// For comparing with the times of files and of other machines.
timestamp system_time();

/// Any ISO 8601 date or time, extended or basic. Without a zone it is UTC.
std::optional<timestamp> parse_time(std::string_view text);
/// `2026-12-25T17:05:52.049842Z`, without the fraction when that is zero.
std::string iso_time(timestamp time);
/// `2026-12-25`.
std::string iso_date(timestamp time);

double days_between(timestamp earlier, timestamp later);

}  // namespace gitmem::inline base
