#pragma once

#include "config/json.hpp"
#include "messages/model/fact.hpp"

/// The JSON in a fact line's comment.
namespace gitmem::storage::inline codec {

/// The object in a fact line's comment: UMX's keys in UMX's order, then gitmem's, then foreign
/// ones.
json encode_metadata(const fact& item);

/// Fills a fact whose strength and verification have been read from the line's prefix.
result<void> decode_metadata(const json& metadata, fact& item);

}  // namespace gitmem::storage::inline codec
