#include "pipeline/text/values.hpp"

#include <cctype>
#include <optional>

#include <re2/re2.h>

#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::text {
namespace {

constexpr phrase duration_unit{"duration-unit"};
constexpr phrase size_unit{"size-unit"};
constexpr phrase number_word{"number-word"};
constexpr phrase calendar{"calendar"};
constexpr phrase host{"host"};
constexpr phrase path{"path"};
constexpr phrase identifier{"identifier"};

std::optional<value_shape> shape_of_unit(std::string_view unit) {
  if (duration_unit.is(unit))
    return value_shape::duration;
  return size_unit.is(unit) ? std::optional{value_shape::size} : std::nullopt;
}

std::optional<value_shape> shape_of(std::string_view word, bool in_code) {
  static const RE2 number{R"([v$€£^~:]?\d[\d.,]*([%+k]|x\d*)?)"};
  if (host.is(word))
    return value_shape::host;
  if (path.is(word))
    return value_shape::path;
  if (calendar.is(word))
    return value_shape::date;
  if (RE2::FullMatch({word.data(), word.size()}, number))
    return value_shape::number;
  if (std::isdigit(word.front() & 0xFF) != 0)
    if (const auto shape = shape_of_unit(trim(word, "0123456789.,-")))
      return shape;
  return in_code || identifier.is(word) ? std::optional{value_shape::name} : std::nullopt;
}

}  // namespace

std::vector<concrete_value> values_in(std::string_view text) {
  std::vector<concrete_value> values;
  const auto words = split(text);
  for (std::size_t n = 0; n < words.size(); ++n) {
    const auto word = bare(words[n]);
    const bool is_count =
        number_word.is(word) || (word == "one" && n > 0 && words[n - 1] == "only");
    const auto shape = is_count       ? value_shape::number
                       : word.empty() ? std::nullopt
                                      : shape_of(word, words[n].starts_with('`'));
    if (!shape)
      continue;
    const auto begin = static_cast<std::size_t>(words[n].data() - text.data());
    concrete_value value{*shape, lower(word), begin, begin + words[n].size()};
    const auto unit = n + 1 < words.size() && word == words[n] ? bare(words[n + 1]) : "";
    if (const auto measured = shape_of_unit(unit); measured && shape == value_shape::number) {
      value.shape = *measured;
      value.text += lower(unit);
      value.end += words[++n].size() + 1;
    }
    values.push_back(std::move(value));
  }
  return values;
}

}  // namespace gitmem::text
