#include "config/schema.hpp"

#include <charconv>
#include <limits>

#include "messages/base/text.hpp"

namespace gitmem::config {

std::optional<int> parse_schema_version(std::string_view content) {
  const auto digits = trim(without_bom(content));
  int version = std::numeric_limits<int>::max();  // stays, if the number is larger still
  if (std::from_chars(digits.begin(), digits.end(), version).ec == std::errc::invalid_argument)
    return std::nullopt;
  return version;
}

result<void> check_schema(const repo_ref& repo) {
  const auto found = parse_schema_version(read_small_file(repo.root / layout::schema_version));
  if (found > schema_version)
    return fail(errc::refused, "{} has schema version {}, and this gitmem knows {}; upgrade gitmem",
                repo.root.string(), *found, schema_version);
  return {};
}

}  // namespace gitmem::config
