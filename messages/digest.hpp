#pragma once

#include <string>
#include <string_view>

namespace gitmem {

std::string sha256_hex(std::string_view bytes);

}  // namespace gitmem
