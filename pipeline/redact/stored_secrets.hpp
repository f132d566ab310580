#pragma once

#include "config/paths.hpp"
#include "messages/base/text.hpp"

/// The secrets that the user has stored, for the redactor to look for.
namespace gitmem::redact {

inline constexpr auto secrets_folder = "local/secret";
/// A shorter value would be found in text that has nothing to do with it.
inline constexpr std::size_t shortest_stored_secret = 8;

strings secret_keys(const config::home& home);
/// The values of `gitmem secret` that are long enough, in each form that text may hold them in.
strings stored_secrets(const config::home& home);

}  // namespace gitmem::redact
