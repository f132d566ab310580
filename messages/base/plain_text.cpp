#include "messages/base/plain_text.hpp"

#include <algorithm>

#include "messages/base/text.hpp"

namespace gitmem::inline base {

std::string without_colours(std::string_view text) {
  constexpr std::string_view introducer = "\x1b[";
  std::string plain;
  for (auto at = text.find(introducer); at != std::string_view::npos; at = text.find(introducer)) {
    plain += text.substr(0, at);
    text.remove_prefix(at + introducer.size());
    text.remove_prefix(std::min(text.find_first_not_of("0123456789:;<=>?"), text.size()));
    if (!text.empty() && text.front() >= '@' && text.front() <= '~')
      text.remove_prefix(1);
  }
  return plain.append(text);
}

std::string plain_text(std::string_view text) {
  return printable(replace_all(replace_all(without_bom(text), "\r\n", "\n"), "\r", "\n"));
}

}  // namespace gitmem::inline base
