#include "pipeline/text/documents.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "messages/base/plain_text.hpp"
#include "pipeline/text/markdown.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::text {
namespace {

constexpr std::size_t largest_document = 1 << 20;

std::optional<std::pair<std::string, std::string>> key_and_value(std::string_view line) {
  const auto colon = line.find(':');
  if (colon == std::string_view::npos)
    return std::nullopt;
  auto value = trim(line.substr(colon + 1));
  if (value.size() > 1 && value.front() == '`' && value.find('`', 1) == value.size() - 1)
    value = trim(value, "`");
  return std::pair{lower(trim(line.substr(0, colon), " \t*")), std::string{value}};
}

/// Cuts the comments out of the text, and returns the first.
std::string take_comments(std::string& text) {
  std::optional<std::string> first;
  std::string rest;
  std::size_t at = 0;
  for (auto opens = text.find("<!--"); opens != std::string::npos; opens = text.find("<!--", at)) {
    const auto closes = text.find("-->", opens + 4);
    if (closes == std::string::npos)
      break;
    if (!first)
      first = trim(std::string_view{text}.substr(opens + 4, closes - opens - 4));
    rest.append(text, at, opens - at);
    at = closes + 3;
  }
  text = rest.append(text, at);
  return first.value_or("");
}

void read_comment(std::string_view comment, std::map<std::string, std::string>& metadata) {
  if (comment.starts_with("umx:")) {
    for (const auto& [key, value] : json::parse_or_null(comment.substr(4)).entries())
      metadata[lower(key)] = value.unquoted();
    return;
  }
  for (const auto word : split(comment))
    if (auto entry = key_and_value(word))
      metadata.insert(std::move(*entry));
}

bool is_layout(std::string_view line) {
  return trim(line, "-=*_ ").empty() || line.starts_with("![") || line.starts_with("[![") ||
         contains("#|<", line.substr(0, 1));
}

}  // namespace

document document::parse(std::string_view markdown) {
  document read;
  auto text = storage::with_plain_spaces(without_bom(markdown));
  read_comment(take_comments(text), read.metadata);
  strings* section = nullptr;
  for (const auto& [typed, kind, is_unclosed] : markdown_lines(text)) {
    const auto line = trim(typed);
    const bool is_heading =
        kind == line_kind::prose && typed.starts_with('#') && !typed.starts_with("###");
    if (is_heading && !line.starts_with("##") && read.title.empty() && section == nullptr)
      read.title = trim(line, "# ");
    else if (is_heading)
      section = &read.sections[lower(trim(line, "#: "))];
    else if (section != nullptr && !line.empty())
      section->emplace_back(line);
    else if (const auto entry = key_and_value(line))
      read.metadata[entry->first] = entry->second;
  }
  return read;
}

std::string document::value(const std::string& key, std::string_view otherwise) const {
  const auto found = metadata.find(key);
  return found == metadata.end() || found->second.empty() ? std::string{otherwise} : found->second;
}

const strings& document::lines(const std::string& section) const {
  static const strings none;
  const auto found = sections.find(section);
  return found == sections.end() ? none : found->second;
}

std::vector<std::pair<std::string, std::string>> document::entries(
    const std::string& section) const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto& line : lines(section))
    if (auto entry = key_and_value(list_item(line).value_or(line)))
      found.push_back(std::move(*entry));
  return found;
}

strings paragraphs_of(std::string_view markdown, std::size_t longest) {
  auto text = storage::with_plain_spaces(without_bom(markdown));
  take_comments(text);
  strings paragraphs;
  bool continues = false;
  for (const auto& [typed, kind, is_unclosed] : markdown_lines(text)) {
    const auto line = trim(typed);
    if (kind == line_kind::fence)
      continue;
    // Code is kept only where a sentence introduces it, as in "Run the tests with:".
    if (kind == line_kind::code) {
      if (!paragraphs.empty() && paragraphs.back().ends_with(':') && !line.empty())
        paragraphs.back() += format(" `{}`", line);
      continues = false;
    } else if (is_layout(line)) {
      continues = false;
    } else if (const auto item = list_item(line); item || !continues) {
      paragraphs.emplace_back(item.value_or(line));
      continues = true;
    } else {
      paragraphs.back().append(" ").append(line);
    }
  }
  for (auto& paragraph : paragraphs)
    paragraph = shorten(one_line(paragraph), longest);
  std::erase(paragraphs, "");
  return paragraphs;
}

bool stands_alone(std::string_view paragraph) {
  return !trim(paragraph, "*_ ").ends_with(':') && !paragraph.starts_with('>');
}

std::string quotable_text(const note& written) {
  if (written.kind == note_kind::pull_request)
    return format("Its state on {}: {}.", iso_date(written.updated), written.status);
  if (written.kind == note_kind::oss_candidate)
    return one_line(format("The verdict is {} ({}). {}", storage::field_of(written, "verdict"),
                           written.status, storage::field_of(written, "verdict_reason")));
  if (written.kind != note_kind::learning)
    return written.body;
  const auto parsed = document::parse(written.body);
  strings lessons;
  for (const auto* section : {"decisions", "findings", "recommendations"})
    lessons.push_back(join(parsed.lines(section), "\n"));
  const auto all = join(lessons, "\n\n");
  const auto errors = paragraphs_of(join(parsed.lines("errors"), "\n"));
  const auto conclusions = paragraphs_of(all);
  // Among many errors, or those that a session happened to have, none is known to be the one
  // solved.
  if (errors.size() != 1 || conclusions.empty() || !storage::field_of(written, "session").empty())
    return all;
  return format("{}\n\n- {} \"{}\" concluded: {}", all, error_met,
                replace_all(errors.front(), "\"", "'"), join(conclusions, " · "));
}

std::string read_document(const fs::path& file) {
  return storage::stamp_of(file)
             ? plain_text(storage::read_file(file, largest_document).value_or(""))
             : "";
}

}  // namespace gitmem::text
