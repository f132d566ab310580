#include "messages/base/percent_encoding.hpp"

#include <cctype>

#include "messages/base/format.hpp"
#include "messages/base/text.hpp"

namespace gitmem::inline base {

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text)
    if (const auto byte = static_cast<unsigned char>(c);
        std::isalnum(byte) != 0 || contains("-._~", {&c, 1}))
      encoded += c;
    else
      encoded += format("%{:02X}", byte);
  return encoded;
}

}  // namespace gitmem::inline base
