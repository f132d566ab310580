#include "pipeline/text/periods.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

namespace gitmem::text {
namespace {

namespace chrono = std::chrono;
using words_view = std::span<const std::string_view>;

constexpr auto months = names("january", "february", "march", "april", "may", "june", "july",
                              "august", "september", "october", "november", "december");

std::string_view word_at(words_view words, std::size_t at) {
  return at < words.size() ? words[at] : std::string_view{};
}

/// Also of `7th`.
std::optional<int> number_in(std::string_view word, int least, int most) {
  int value = 0;
  const auto [end, failure] = std::from_chars(word.begin(), word.end(), value);
  const std::string_view rest{end, word.end()};
  const bool whole = contains(names("", "st", "nd", "rd", "th"), rest);
  return failure == std::errc{} && whole && least <= value && value <= most ? std::optional{value}
                                                                            : std::nullopt;
}

std::optional<int> year_in(std::string_view word) {
  return number_in(word, 1970, 2200);
}

std::optional<chrono::month> month_in(std::string_view word) {
  for (unsigned n = 0; n < months.size(); ++n)
    if (word == months.at(n) || word == months.at(n).substr(0, 3))
      return chrono::month{n + 1};
  return std::nullopt;
}

period days_from(chrono::sys_days first, int count) {
  return {first, first + chrono::days{count}};
}

bool leads_a_time(std::string_view word) {
  return contains(names("in", "of", "during", "since", "last", "early", "late"), word);
}

std::optional<period> named_month(words_view words, std::size_t at, chrono::sys_days today) {
  const auto month = month_in(words[at]);
  if (!month)
    return std::nullopt;
  const auto before = word_at(words, at - 1);
  const auto day_after = number_in(word_at(words, at + 1), 1, 31);
  const auto day =
      day_after ? day_after : number_in(before == "of" ? word_at(words, at - 2) : before, 1, 31);
  const auto year = year_in(word_at(words, at + (day_after ? 2 : 1)));
  if (!day && !year && !leads_a_time(before))
    return std::nullopt;
  const chrono::year_month_day current{today};
  const auto latest = current.year() - chrono::years{*month > current.month() ? 1 : 0};
  const auto named = (year ? chrono::year{*year} : latest) / *month;
  if (day)
    return days_from(named / *day, 1);
  return period{chrono::sys_days{named / 1}, chrono::sys_days{(named + chrono::months{1}) / 1}};
}

int days_in(std::string_view unit) {
  if (unit.starts_with("day"))
    return 1;
  if (unit.starts_with("week"))
    return 7;
  return unit.starts_with("month") ? 30 : 0;
}

std::optional<period> relative_time(words_view words, std::size_t at, chrono::sys_days today) {
  if (words[at] == "today" || words[at] == "yesterday")
    return days_from(today - chrono::days{words[at] == "today" ? 0 : 1}, 1);
  const int unit = days_in(word_at(words, at + 1));
  if (unit > 1 && (words[at] == "last" || words[at] == "this")) {
    const int reach = words[at] == "last" ? 2 * unit : unit;
    return days_from(today - chrono::days{reach}, reach + 1);
  }
  if (const auto count = number_in(words[at], 1, 999);
      count && unit > 0 && word_at(words, at + 2) == "ago")
    return days_from(today - chrono::days{(*count * unit) + (unit / 2)}, unit);
  return std::nullopt;
}

std::optional<period> numeric_time(words_view words, std::size_t at) {
  if (const auto time =
          words[at].size() == 10 && words[at][4] == '-' ? parse_time(words[at]) : std::nullopt)
    return period{*time, *time + chrono::days{1}};
  if (const auto year = year_in(words[at]); year && leads_a_time(word_at(words, at - 1)))
    return period{chrono::sys_days{chrono::year{*year} / 1 / 1},
                  chrono::sys_days{chrono::year{*year + 1} / 1 / 1}};
  return std::nullopt;
}

}  // namespace

std::optional<period> period_named_in(std::string_view text, timestamp now) {
  const auto lowered = lower(text);
  const auto words = split(lowered, " \t\r\n,.;?!()\"");
  const auto today = chrono::floor<chrono::days>(now);
  std::optional<period> relative;
  for (std::size_t at = 0; at < words.size(); ++at) {
    for (const auto& named : {named_month(words, at, today), numeric_time(words, at)})
      if (named)
        return named;
    if (!relative)
      relative = relative_time(words, at, today);
  }
  return relative;
}

result<std::optional<period>> read_period(std::string_view flag, const std::string& typed,
                                          timestamp now) {
  if (typed.empty())
    return std::nullopt;
  if (const auto named = period_named_in("in " + typed, now))
    return named;
  if (const auto time = parse_time(typed))
    return period{*time, *time};
  return fail(errc::usage, "{} is '{}'; give a date such as 2026-03-07, '7 March' or '3 days ago'",
              flag, one_line(typed));
}

double closeness(const period& named, timestamp time) {
  constexpr double days_to_fade_before = 3;
  constexpr double days_to_fade_after = 7;
  if (time < named.from)
    return std::exp(-days_between(time, named.from) / days_to_fade_before);
  return time < named.until ? 1 : std::exp(-days_between(named.until, time) / days_to_fade_after);
}

}  // namespace gitmem::text
