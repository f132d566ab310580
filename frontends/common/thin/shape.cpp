#include "frontends/common/thin/shape.hpp"

#include <cmath>

#include "messages/base/lists.hpp"

namespace gitmem::inline common {

double rounded(double figure, int decimals) {
  const auto scale = std::pow(10.0, decimals);
  return std::round(figure * scale) / scale;
}

json object_of(std::initializer_list<shape_entry> entries) {
  json::members members;
  members.reserve(entries.size());
  for (const auto& entry : entries)
    if (entry.key.empty())
      append_all(members, entry.value.entries());
    else if (entry.is_present)
      members.emplace_back(entry.key, entry.value);
  return json::object(members);
}

}  // namespace gitmem::inline common
