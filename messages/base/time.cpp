#include "messages/base/time.hpp"

#include <cstdlib>

#include "messages/base/format.hpp"
#include "messages/base/text.hpp"

namespace gitmem::inline base {
namespace {

using namespace std::chrono;

struct scanner {
  std::string_view rest;

  bool at_digit() const { return !rest.empty() && rest.front() >= '0' && rest.front() <= '9'; }

  bool skip(std::string_view any_of) {
    if (rest.empty() || !contains(any_of, rest.substr(0, 1)))
      return false;
    rest.remove_prefix(1);
    return true;
  }

  std::optional<int> digits(int count) {
    int value = 0;
    for (; count > 0; --count, rest.remove_prefix(1)) {
      if (!at_digit())
        return std::nullopt;
      value = value * 10 + (rest.front() - '0');
    }
    return value;
  }

  /// `17`, `17:05`, `1705` or `17:05:52.049`.
  std::optional<microseconds> clock() {
    const auto hour = digits(2);
    const auto minute = skip(":") || at_digit() ? digits(2) : 0;
    const auto second = skip(":") || at_digit() ? digits(2) : 0;
    if (!hour || !minute || !second || *hour > 24 || *minute > 59 || *second > 60)
      return std::nullopt;
    microseconds time = hours{*hour} + minutes{*minute} + seconds{*second};
    if (skip(".,"))
      for (int scale = 100'000; at_digit(); scale /= 10)
        time += microseconds{scale * digits(1).value_or(0)};
    return time;
  }

  std::optional<microseconds> zone() {
    skip(" ");
    if (rest.empty() || skip("Zz"))
      return microseconds{0};
    const int sign = rest.starts_with('-') ? -1 : 1;
    const auto offset = skip("+-") ? clock() : std::nullopt;
    return offset ? std::optional{sign * *offset} : std::nullopt;
  }
};

}  // namespace

timestamp now() {
  static const auto set = [] {
    const auto* text = std::getenv("UMX_NOW");
    return text == nullptr ? std::nullopt : parse_time(text);
  }();
  return set ? *set : system_time();
}

timestamp system_time() {
  return floor<microseconds>(system_clock::now());
}

std::optional<timestamp> parse_time(std::string_view text) {
  scanner in{trim(text)};
  const auto y = in.digits(4);
  in.skip("-/");
  const auto m = in.digits(2);
  in.skip("-/");
  const auto d = in.digits(2);
  if (!y || !m || !d)
    return std::nullopt;
  const auto date = year{*y} / *m / *d;
  const auto clock = in.skip("Tt ") ? in.clock() : microseconds{0};
  const auto zone = in.zone();
  if (!date.ok() || !clock || !zone || !in.rest.empty())
    return std::nullopt;
  // A zone can move a time into a year that has no four digits, and so could not be read back.
  const auto time = sys_days{date} + *clock - *zone;
  const bool is_writable =
      time >= sys_days{year{0} / 1 / 1} && time < sys_days{year{10'000} / 1 / 1};
  return is_writable ? std::optional{time} : std::nullopt;
}

std::string iso_date(timestamp time) {
  const year_month_day date{floor<days>(time)};
  return format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string iso_time(timestamp time) {
  const hh_mm_ss clock{time - floor<days>(time)};
  const auto fraction = clock.subseconds().count();
  return format("{}T{:02}:{:02}:{:02}{}Z", iso_date(time), clock.hours().count(),
                clock.minutes().count(), clock.seconds().count(),
                fraction == 0 ? "" : format(".{:06}", fraction));
}

double days_between(timestamp earlier, timestamp later) {
  return duration<double, days::period>{later - earlier}.count();
}

}  // namespace gitmem::inline base
