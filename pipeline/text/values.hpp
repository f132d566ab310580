#pragma once

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

/// Finds the hosts, paths, quantities, dates and identifiers in a text.
namespace gitmem::text {

/// Only values of one shape can stand in for each other. The most telling come first.
enum class value_shape { host, path, duration, size, number, date, name };
constexpr auto names_of(value_shape) {
  return names("host", "path", "duration", "size", "number", "date", "name");
}

struct concrete_value {
  value_shape shape = value_shape::name;
  std::string text;  ///< In lower case, with its unit.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// In order.
std::vector<concrete_value> values_in(std::string_view text);

}  // namespace gitmem::text
