#pragma once

#include <optional>

#include "config/paths.hpp"
#include "messages/error.hpp"
#include "messages/text.hpp"

namespace gitmem::lifecycle {

/// Nothing if no secret has this key.
result<std::optional<std::string>> read_secret(const config::home& home, std::string_view key);

/// The values to look for in text that leaves the machine. A short one would be found in text that
/// has nothing to do with it.
strings telling_secret_values(const config::home& home);

/// Redacts those values, which need not look like secrets.
std::string without_stored_secrets(std::string_view text, const config::home& home);

}  // namespace gitmem::lifecycle
