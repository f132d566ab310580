#pragma once

#include <string>
#include <string_view>

#include "messages/text.hpp"

namespace gitmem::shell {

/// Whether a build, test or other tool says that it failed, whatever its exit code.
bool shows_failure(std::string_view output);

/// The few lines of a failed command's output that say what went wrong, the most telling first.
strings error_lines(std::string_view output);

/// Keys that are equal for the same error in another run: its lines in lower case, without paths,
/// numbers and punctuation. They are stored with facts, so their form must not change.
strings error_signatures(std::string_view output);

}  // namespace gitmem::shell
