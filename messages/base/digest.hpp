#pragma once

#include <string>
#include <string_view>

namespace gitmem::inline base {

std::string sha256_hex(std::string_view bytes);

}  // namespace gitmem::inline base
