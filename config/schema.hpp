#pragma once

#include <optional>

#include "config/paths.hpp"
#include "messages/base/error.hpp"

/// The version of a repo's layout.
namespace gitmem::config {

/// Of a repo's layout, in `meta/schema_version`.
inline constexpr int schema_version = 2;

/// The version in such a file; nothing if it names none.
std::optional<int> parse_schema_version(std::string_view content);

/// Refuses a repo that a later release wrote, which this one could misread or spoil.
result<void> check_schema(const repo_ref& repo);

}  // namespace gitmem::config
