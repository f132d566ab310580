#pragma once

#include <optional>

#include "config/paths.hpp"
#include "messages/error.hpp"

namespace gitmem::lifecycle {

/// Nothing if no secret has this key.
result<std::optional<std::string>> read_secret(const config::home& home, std::string_view key);

}  // namespace gitmem::lifecycle
