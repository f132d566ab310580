#pragma once

#include <optional>

#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

namespace gitmem::edit {

/// Nothing if no secret has this key.
result<std::optional<std::string>> read_secret(const config::home& home, std::string_view key);

/// The repos, by name, of which a file other than a secret holds the value.
strings repos_holding(const config::home& home, std::string_view value);

}  // namespace gitmem::edit
