#include "storage/codec/fact_line.hpp"

#include <algorithm>
#include <charconv>

#include "messages/base/id.hpp"
#include "storage/codec/fact_metadata.hpp"

namespace gitmem::storage::inline codec {
namespace {

/// The last is what text from a web page has.
constexpr auto bullets = names("- ", "-\t", "-\u00A0", "* ", "+ ");
constexpr std::string_view deprecated = "[DEPRECATED]";
constexpr auto verification_codes = names("sr", "cor", "sota", "hum");

std::optional<verification> read_verification(std::string_view spelling) {
  const auto* code = std::ranges::find(verification_codes, spelling);
  if (code == verification_codes.end())
    return from_name<verification>(spelling);
  return static_cast<verification>(code - verification_codes.begin());
}

/// Reads `[S:3|V:sr]` into the fact, and returns what follows it.
std::string_view read_prefix(std::string_view body, fact& item) {
  const auto end = body.find(']');
  const auto prefix = lower(body.substr(0, end));
  const auto bar = prefix.find("|v:");
  if (end == std::string_view::npos || !prefix.starts_with("[s:") || bar == std::string::npos)
    return body;
  const auto digits = trim(std::string_view{prefix}.substr(3, bar - 3));
  const auto verified = read_verification(trim(std::string_view{prefix}.substr(bar + 3)));
  int value = 0;
  if (!verified || std::from_chars(digits.begin(), digits.end(), value).ptr != digits.end())
    return body;
  item.strength = value;
  item.verified = *verified;
  return trim(body.substr(end + 1));
}

/// Keeps JSON inside one HTML comment, and on one line for every reader.
std::string escape_for_comment(std::string_view metadata) {
  auto escaped = replace_all(metadata, metadata_closes, R"(\u002d\u002d\u003e)");
  escaped = replace_all(escaped, "\u0085", R"(\u0085)");
  escaped = replace_all(escaped, "\u2028", R"(\u2028)");
  return replace_all(escaped, "\u2029", R"(\u2029)");
}

std::string id_from_text(const fact& item) {
  const auto& place = item.place;
  return derived_id({}, format("{}/{}/{}/{}/{}", name(place.repo), name(place.scope),
                               name(place.shelf), place.topic, item.text));
}

/// What follows the line's bullet, if it has one.
std::optional<std::string_view> after_bullet(std::string_view line) {
  const auto text = trim(line);
  for (const std::string_view bullet : bullets)
    if (text.starts_with(bullet))
      return trim(text.substr(bullet.size()));
  return std::nullopt;
}

}  // namespace

bool is_fact_line(std::string_view line) {
  return after_bullet(line).has_value();
}

std::string encode_fact(const fact& item) {
  return format("- [S:{}|V:{}] {} {}{} {}", item.strength,
                verification_codes.at(static_cast<std::size_t>(item.verified)),
                fact_text(item.text), metadata_opens,
                escape_for_comment(encode_metadata(item).dump()), metadata_closes);
}

void mark_as_written_by_hand(fact& item) {
  item.strength = strength::confirmed;
  item.verified = verification::human_confirmed;
  item.status = consolidation::stable;
  item.source = source_type::user_prompt;
  item.from = {.tool = "human", .extracted_by = "human", .session = "manual-edit"};
  item.hand_edited = true;
}

result<fact> decode_fact(std::string_view line, const fact_place& place, timestamp undated) {
  if (!is_fact_line(line))
    return fail(errc::invalid, "a fact starts with '- '");
  if (valid_utf8(line) != line)
    return fail(errc::invalid, "the line is not UTF-8; save the file as UTF-8");
  const auto body = after_bullet(line).value_or("");
  std::string visible{body};
  json metadata = json::object();
  if (const auto opens = body.find(metadata_opens); opens != std::string_view::npos) {
    const auto from = opens + metadata_opens.size();
    const auto closes = body.rfind(metadata_closes);
    if (closes == std::string_view::npos || closes < from)
      return fail(errc::invalid, "its '{}' comment is not closed", metadata_opens);
    if (const auto source = trim(body.substr(from, closes - from)); !source.empty())
      metadata = json::parse_or_null(source);
    if (!metadata.is_object())
      return fail(errc::invalid, "its metadata is not a JSON object");
    visible = format("{} {}", trim(body.substr(0, opens)),
                     trim(body.substr(closes + metadata_closes.size())));
  }

  fact item{.place = place,
            .strength = strength::confirmed,
            .verified = verification::human_confirmed,
            .created = undated};
  auto text = read_prefix(trim(visible), item);
  if (text.starts_with(deprecated) && text != deprecated)
    text = trim(text.substr(deprecated.size()));
  if (one_line(text).empty())
    return fail(errc::invalid, "the fact has no text");
  item.text = text;

  if (metadata.entries().empty())
    mark_as_written_by_hand(item);
  else
    GITMEM_CHECK(decode_metadata(metadata, item));
  if (item.id.empty())
    item.id = id_from_text(item);
  return item;
}

}  // namespace gitmem::storage::inline codec
