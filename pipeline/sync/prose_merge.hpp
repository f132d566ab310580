#pragma once

#include <optional>
#include <string>

#include "messages/requests/sync.hpp"
#include "pipeline/sync/versions.hpp"

/// Merges the text that people write.
namespace gitmem::sync {

/// Starts a line that only holds the place of something that is merged by other means. Such lines
/// never conflict, and may come out twice.
inline constexpr char placeholder_mark = '\x01';

/// Unites what the sides have added, and what they changed in different paragraphs or list items.
/// If both changed the same one, `prefer` decides; without it there is no result.
std::optional<std::string> merge_prose(const versions<std::string>& texts,
                                       std::optional<merge_side> prefer);

}  // namespace gitmem::sync
