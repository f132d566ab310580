#include "pipeline/notes/handovers.hpp"

#include "messages/base/plain_text.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::notes {
namespace {

constexpr std::string_view title = "# Handover";
constexpr std::string_view first_section = "## Active context";

bool starts_as(std::string_view text, std::string_view heading) {
  return lower(text.substr(0, heading.size())) == lower(heading);
}

}  // namespace

std::string encode_handover(std::string_view text, timestamp when) {
  const auto body = storage::with_line_feeds(trim(without_bom(text)));
  if (starts_as(body, title))
    return body + '\n';
  return format("{} — {}\n\n{}\n{}\n", title, iso_time(when), first_section, body);
}

std::vector<event> parse_handovers(std::string_view markdown, timestamp undated) {
  std::vector<event> handovers{{.time = undated}};
  const auto plain = plain_text(markdown);
  for (const auto line : lines_of(plain)) {
    if (starts_as(trim(line), title))
      handovers.push_back({.time = parse_time(split(line).back()).value_or(undated)});
    else if (!starts_as(trim(line), first_section))
      handovers.back().content.append(line).push_back('\n');
  }
  for (auto& handover : handovers)
    handover.content = std::string{trim(handover.content)};
  std::erase_if(handovers, [](const event& handover) { return handover.content.empty(); });
  return handovers;
}

}  // namespace gitmem::notes
