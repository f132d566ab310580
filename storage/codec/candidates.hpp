#pragma once

#include "messages/base/error.hpp"
#include "messages/model/sighting.hpp"

/// The file in which candidates' sightings are kept.
namespace gitmem::storage::inline codec {

/// One sighting a line, the oldest first. Without the file, the next dream reads all sessions
/// again.
inline constexpr auto candidates_file = "local/candidates.jsonl";

std::string encode_sightings(const std::vector<sighting>& all);
/// Lines that cannot be read are passed over.
std::vector<sighting> decode_sightings(std::string_view content);

}  // namespace gitmem::storage::inline codec
