#include "messages/base/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include <utf8proc.h>

#include "messages/base/format.hpp"
#include "messages/base/plain_text.hpp"

namespace gitmem::inline base {
namespace {

constexpr std::int32_t replacement_character = 0xFFFD;

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

bool is_control(std::int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

/// Calls `visit(code point, its bytes)`; a stray byte comes as U+FFFD.
void for_each_character(std::string_view text, auto visit) {
  while (!text.empty()) {
    std::int32_t code = static_cast<unsigned char>(text.front());
    const auto length =
        code < 0x80 ? 1
                    : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
    const auto taken = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(length, 1));
    if (length > 0)
      visit(code, text.substr(0, taken));
    else
      visit(replacement_character, "\xEF\xBF\xBD");
    text.remove_prefix(taken);
  }
}

/// Levenshtein's.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> costs(other.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : one) {
    auto diagonal = costs[0]++;
    for (std::size_t n = 1; n < costs.size(); ++n) {
      const auto replaced = diagonal + (letter == other[n - 1] ? 0 : 1);
      diagonal = std::exchange(costs[n], std::min({replaced, costs[n] + 1, costs[n - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto first = text.find_first_not_of(characters);
  if (first == std::string_view::npos)
    return {};
  return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    auto line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r'))
      line.remove_suffix(1);
    // As in Markdown and YAML, a CR alone ends a line too.
    for (auto end = line.find('\r'); end != std::string_view::npos; end = line.find('\r')) {
      lines.push_back(line.substr(0, end));
      line.remove_prefix(end + 1);
    }
    lines.push_back(line);
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  std::array<bool, 256> separates{};
  for (const char each : separators)
    separates[static_cast<unsigned char>(each)] = true;
  const auto is_separator = [&](char each) { return separates[static_cast<unsigned char>(each)]; };
  for (auto rest = text; !rest.empty();) {
    const std::string_view piece{rest.begin(), std::ranges::find_if(rest, is_separator)};
    if (!piece.empty())
      pieces.push_back(piece);
    rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  }
  return pieces;
}

std::string join(const strings& parts, std::string_view separator) {
  std::string joined;
  for (const auto& part : parts) {
    if (&part != parts.data())
      joined += separator;
    joined += part;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

bool is_list_item(std::string_view line) {
  return line.starts_with("- ") || line.starts_with("* ");
}

std::string lower(std::string_view text) {
  std::string lowered{text};
  for (auto& c : lowered)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains(const strings& list, std::string_view item) {
  return std::ranges::find(list, item) != list.end();
}

void add_once(strings& list, std::string_view item) {
  if (!item.empty() && !contains(list, item))
    list.emplace_back(item);
}

std::string valid_utf8(std::string_view bytes) {
  // Without an early exit the compiler can look at many bytes at once.
  if (std::accumulate(bytes.begin(), bytes.end(), char{}, std::bit_or<char>{}) >> 7 == 0)
    return std::string{bytes};
  std::string text;
  text.reserve(bytes.size());
  const auto* copied = bytes.begin();
  const auto* at = copied;
  for_each_character(bytes, [&](std::int32_t, std::string_view character) {
    if (character.begin() == at) {
      at = character.end();
    } else {
      text.append(copied, at).append(character);
      copied = ++at;
    }
  });
  return text.append(copied, at);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view head_bytes(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && is_continuation(text[bytes]))
    --bytes;
  return text.substr(0, bytes);
}

std::string_view tail_bytes(std::string_view text, std::size_t bytes) {
  auto start = text.size() - std::min(bytes, text.size());
  while (start < text.size() && is_continuation(text[start]))
    ++start;
  return text.substr(start);
}

std::string shorten(std::string_view text, std::size_t characters) {
  if (count_characters(text) <= characters)
    return std::string{text};
  std::size_t end = 0;
  for (std::size_t kept = 1; kept < characters; ++kept)
    for (++end; is_continuation(text[end]);)
      ++end;
  return characters == 0 ? "" : std::string{text.substr(0, end)} + "…";
}

std::string one_line(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  bool gap = false;
  for_each_character(without_colours(text), [&](std::int32_t code, std::string_view character) {
    if (code == ' ' || is_control(code)) {
      gap = !line.empty();
      return;
    }
    if (std::exchange(gap, false))
      line += ' ';
    line += character;
  });
  return line;
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  for_each_character(without_colours(text), [&](std::int32_t code, std::string_view character) {
    if (code == '\n' || code == '\t' || !is_control(code))
      safe += character;
  });
  return safe;
}

std::string counted(std::size_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t estimate_tokens(std::string_view text) {
  return std::max<std::size_t>(1, (count_characters(text) + 3) / 4);
}

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text)
    hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

std::string hex_hash(std::string_view text) {
  return format("{:016x}", stable_hash(text));
}

std::string nearest_word(std::string_view typed, const strings& words) {
  auto too_many = std::clamp<std::size_t>(typed.size() / 2, 2, 4);
  std::string nearest;
  for (const auto& word : words)
    if (word.size() + too_many > typed.size())
      if (const auto slips = edit_distance(typed, word); slips < too_many) {
        too_many = slips;
        nearest = word;
      }
  return nearest;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text)
    if (const auto byte = static_cast<unsigned char>(c);
        std::isalnum(byte) != 0 || contains("-._~", {&c, 1}))
      encoded += c;
    else
      encoded += format("%{:02X}", byte);
  return encoded;
}

}  // namespace gitmem::inline base
