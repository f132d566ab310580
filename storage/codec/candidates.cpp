#include "storage/codec/candidates.hpp"

#include <cmath>

#include "config/json.hpp"

namespace gitmem::storage::inline codec {
namespace {

json encode(const sighting& item) {
  return json::array({item.candidate, item.kind, item.seen.session, item.seen.event, item.seen.time,
                      item.seen.tool, item.text, item.key, std::round(item.weight * 100) / 100,
                      json::array(item.message, [](std::uint16_t hash) { return hash; }),
                      item.cues.commands, item.cues.complies, item.cues.errors, item.tried,
                      item.worked_in, item.by_others});
}

std::optional<sighting> decode(const std::vector<json>& fields) {
  constexpr std::size_t fewest_fields = 15;
  const auto kind =
      fields.size() >= fewest_fields ? from_name<fact_kind>(fields[1].text()) : std::nullopt;
  if (!kind)
    return std::nullopt;
  sighting item{
      .kind = *kind,
      .seen = {fields[2].text(), fields[3].count(), fields[4].time().value_or(timestamp{}),
               fields[5].text()},
      .text = fields[6].text(),
      .key = fields[7].text(),
      .weight = fields[8].number().value_or(0),
      .cues = {.commands = fields[10].texts(),
               .complies = fields[11].texts(),
               .errors = fields[12].texts()},
      .tried = fields[13].text(),
      .worked_in = fields[14].texts(),
      .candidate = fields[0].text(),
      .by_others = fields.size() > fewest_fields && fields[fewest_fields].boolean() == true};
  for (const auto& hash : fields[9].items())
    item.message.push_back(static_cast<std::uint16_t>(hash.count()));
  return item;
}

}  // namespace

std::string encode_sightings(const std::vector<sighting>& all) {
  std::string content;
  for (const auto& item : all)
    content.append(encode(item).dump()).push_back('\n');
  return content;
}

std::vector<sighting> decode_sightings(std::string_view content) {
  std::vector<sighting> all;
  for (const auto line : lines_of(content))
    if (auto item = decode(json::parse_or_null(line).items()))
      all.push_back(std::move(*item));
  return all;
}

}  // namespace gitmem::storage::inline codec
