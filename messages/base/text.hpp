#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "messages/base/lists.hpp"

/// Operations on strings: cutting, joining, UTF-8, hashes and near misses.
namespace gitmem::inline base {

using strings = std::vector<std::string>;

std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n\v\f");
std::string_view without_bom(std::string_view text);

/// Lines without their LF or CRLF. A final line end opens no further line.
std::vector<std::string_view> lines_of(std::string_view text);
/// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\r\n");
std::string join(const strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Whether a line of Markdown starts with `- ` or `* `.
bool is_list_item(std::string_view line);

/// Changes ASCII letters only.
std::string lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool contains(const strings& list, std::string_view item);
/// Appends the item unless it is empty or there already.
void add_once(strings& list, std::string_view item);

/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);
std::size_t count_characters(std::string_view text);
/// The longest start, or end, of at most `bytes` that splits no character.
std::string_view head_bytes(std::string_view text, std::size_t bytes);
std::string_view tail_bytes(std::string_view text, std::size_t bytes);
/// At most `characters`, the last being an ellipsis if anything was cut.
std::string shorten(std::string_view text, std::size_t characters);

/// Valid UTF-8 with each run of white space, line breaks and control characters as one space.
std::string one_line(std::string_view text);
/// Safe for a terminal: keeps line feeds and tabs, and drops every other control character.
std::string printable(std::string_view text);

/// "1 fact", "2 facts".
std::string counted(std::size_t count, std::string_view noun);
/// The estimate that every budget uses: a token is four characters.
std::size_t estimate_tokens(std::string_view text);
/// FNV-1a. It is stored in files, so it must never change.
std::uint64_t stable_hash(std::string_view text);
/// The same as 16 hexadecimal digits.
std::string hex_hash(std::string_view text);

/// The word that takes the fewest slips of the hand to get from what was typed. Empty if none is
/// near enough to have been meant.
std::string nearest_word(std::string_view typed, const strings& words);

/// As RFC 3986 has it, for one segment of a path or one value of a query. The names of fact files
/// are made with it, so it must never change.
std::string percent_encoded(std::string_view text);

}  // namespace gitmem::inline base
