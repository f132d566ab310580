#pragma once

#include <string_view>

namespace gitmem::inline base {

/// For a text that came without a kind: whether it has a word such as "always", "must" or "never".
bool reads_as_a_rule(std::string_view text);

}  // namespace gitmem::inline base
