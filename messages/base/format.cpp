#define FMT_HEADER_ONLY

#include "messages/base/format.hpp"

#include <fmt/format.h>

namespace gitmem::inline base {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace gitmem::inline base
