#pragma once

#include "config/json.hpp"

/// Reads YAML as JSON, and edits it in place.
namespace gitmem::config {

/// A YAML document as a value. Unquoted scalars are read as numbers and booleans where they are.
result<json> parse_yaml(std::string_view text);

/// The document with one key of nested maps set or, without a value, removed. Every other line,
/// comments included, stays as it is.
result<std::string> edit_yaml(std::string_view text, const strings& path,
                              const std::optional<json>& value);

}  // namespace gitmem::config
