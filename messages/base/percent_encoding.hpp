#pragma once

#include <string>
#include <string_view>

namespace gitmem::inline base {

/// As RFC 3986 has it, for one segment of a path or one value of a query. The names of fact files
/// are made with it, so it must never change.
std::string percent_encoded(std::string_view text);

}  // namespace gitmem::inline base
