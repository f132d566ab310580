#pragma once

#include <string>

#include <fmt/core.h>

/// `format`, without the cost of compiling fmt in every file.
namespace gitmem::inline base {

/// fmt's work, compiled once: Debian ships no archive of it, and `gitmem` links statically.
std::string vformat(fmt::string_view pattern, fmt::format_args arguments);

/// `std::format` for g++ 12. An object, so that lookup never finds the standard one beside it.
inline constexpr struct {
  template <class... Args>
  std::string operator()(fmt::format_string<Args...> pattern, Args&&... arguments) const {
    return gitmem::vformat(pattern, fmt::make_format_args(arguments...));
  }
} format;

}  // namespace gitmem::inline base
