#pragma once

#include "config/paths.hpp"
#include "messages/text.hpp"

namespace gitmem::redact {

/// The values of `gitmem secret`, which may look like any words. Short ones are left out, since
/// they would be found in text that has nothing to do with them.
strings stored_secrets(const config::home& home);

}  // namespace gitmem::redact
