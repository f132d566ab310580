#pragma once

#include <vector>

#include "config/json.hpp"
#include "messages/model/repo.hpp"

/// Reads JSON and JSON Lines files, passing over what is broken.
namespace gitmem::storage::inline codec {

/// The objects of a JSON Lines text. Other lines are passed over.
std::vector<json> parse_records(std::string_view content);
/// The same for a file; a missing one has none.
result<std::vector<json>> read_records(const fs::path& file);

/// A file of state that is one JSON value; null if it is missing or cannot be read.
json read_json(const fs::path& file);

}  // namespace gitmem::storage::inline codec
