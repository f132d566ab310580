#include "messages/base/rule_wording.hpp"

#include <algorithm>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

namespace gitmem::inline base {

bool reads_as_a_rule(std::string_view text) {
  constexpr std::size_t longest_text_read = 2000;
  const auto words = split(head_bytes(text, longest_text_read), " ,;:.*");
  return !words.empty() &&
         (contains(names("use", "prefer", "avoid", "do", "no", "every", "keep"),
                   lower(words.front())) ||
          std::ranges::any_of(words, [](std::string_view word) {
            return contains(names("always", "never", "must", "don't", "don’t"), lower(word));
          }));
}

}  // namespace gitmem::inline base
