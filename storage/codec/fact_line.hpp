#pragma once

#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"

/// One fact as a line of Markdown.
namespace gitmem::storage::inline codec {

inline constexpr std::string_view metadata_opens = "<!-- umx:";
inline constexpr std::string_view metadata_closes = "-->";

/// Whether a line has a fact's bullet. Whether it is one depends on the lines around it.
bool is_fact_line(std::string_view line);

/// `- [S:3|V:sr] text <!-- umx:{…} -->`, without a line end.
std::string encode_fact(const fact& item);

/// Gives a fact the strength and origin of a line that a person typed into a fact file.
void mark_as_written_by_hand(fact& item);

/// Reads such a line. One without metadata is a person's, and comes back `hand_edited` with an id
/// derived from its place and text. `undated` stands in for a missing time of creation.
result<fact> decode_fact(std::string_view line, const fact_place& place, timestamp undated = {});

}  // namespace gitmem::storage::inline codec
