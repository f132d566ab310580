#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "messages/base/time.hpp"

/// Ids of facts, notes and jobs, and digests of content.
namespace gitmem::inline base {

/// A random ULID.
std::string new_id(timestamp time = now());

/// The ULID that every machine derives from the same time and seed. What is derived twice is then
/// one thing, and its removal holds against the next derivation.
std::string derived_id(timestamp time, std::string_view seed);

/// When a ULID was made; nothing for any other id.
std::optional<timestamp> time_of_id(std::string_view id);

/// The random end of an id, which commands accept in its place.
std::string_view short_id(std::string_view id);

std::string sha256_hex(std::string_view bytes);

}  // namespace gitmem::inline base
