#include "messages/percent_encoding.hpp"

#include <cctype>

#include "messages/format.hpp"
#include "messages/text.hpp"

namespace gitmem {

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

}  // namespace gitmem
