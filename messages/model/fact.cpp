#include "messages/model/fact.hpp"

#include <algorithm>
#include <charconv>

#include "messages/base/format.hpp"
#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

namespace gitmem::inline model {
namespace {

constexpr std::string_view root_topic = "__root__";
constexpr std::string_view segment_separator = "---";
constexpr std::size_t longest_topic_bytes = 80;

bool is_waiting(const fact_place& place) {
  return place.shelf == fact_shelf::drafts || place.shelf == fact_shelf::quarantine;
}

}  // namespace

std::string tag::for_reason(std::string_view code) {
  return std::string{reason}.append(code);
}

std::string tag::reason_among(const strings& tags) {
  for (const auto& label : tags)
    if (label.starts_with(reason))
      return label.substr(reason.size());
  return "";
}

void tag::drop_reason(strings& tags) {
  std::erase_if(tags, [](const std::string& label) { return label.starts_with(reason); });
}

bool is_active(const fact& item) {
  return item.superseded_by.empty() && !is_waiting(item.place);
}

bool is_open_task(const fact& item) {
  return item.task == task_status::open || item.task == task_status::blocked;
}

bool is_confirmed(const fact& item) {
  return item.strength >= strength::confirmed;
}

bool is_local(const fact_place& place) {
  return is_waiting(place) || place.scope == fact_scope::project_private ||
         place.scope == fact_scope::project_secret;
}

timestamp last_supported(const fact& item) {
  const auto seen = item.support.empty()
                        ? item.created
                        : std::ranges::max_element(item.support, {}, &evidence::time)->time;
  return std::max(seen, item.last_verified.value_or(seen));
}

void confirm(fact& item, timestamp when) {
  item.strength = strength::confirmed;
  item.verified = verification::human_confirmed;
  item.status = consolidation::stable;
  item.last_verified = when;
}

std::string fact_text(std::string_view text) {
  auto line = replace_all(one_line(text), "<!-- umx:", "<!--umx:");
  // UMX drops this mark from the start of a line, but only in capitals.
  if (constexpr std::string_view mark = "[DEPRECATED]"; line.starts_with(mark))
    line.replace(0, mark.size(), "[Deprecated]");
  return line;
}

std::string wording_key(std::string_view text) {
  return std::string{trim(one_line(replace_all(lower(text), "`", "")), " .!")};
}

std::string topic_name(std::string_view text) {
  auto stem = lower(one_line(text));
  std::ranges::replace_if(stem, [](char c) { return contains(" /\\:*?\"<>|#", {&c, 1}); }, '-');
  const auto topic = trim(head_bytes(trim(stem, "-."), longest_topic_bytes), "-.");
  return topic.empty() ? "general" : std::string{topic};
}

std::string encode_scope_path(std::string_view project_relative) {
  const auto normal = fs::path{project_relative}.lexically_normal().string();
  strings segments;
  for (const auto segment : split(normal, "/"))
    if (segment != ".")
      segments.push_back(percent_encoded(segment));
  return segments.empty() ? std::string{root_topic} : join(segments, segment_separator);
}

std::string decode_scope_path(std::string_view topic) {
  const auto encoded = topic == root_topic ? "" : replace_all(topic, segment_separator, "/");
  std::string path;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    unsigned char byte = 0;
    const auto* digits = encoded.data() + at + 1;
    const bool escaped = encoded[at] == '%' && at + 2 < encoded.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : encoded[at];
    at += escaped ? 2 : 0;
  }
  return path;
}

bool reads_as_a_rule(std::string_view text) {
  constexpr std::size_t longest_text_read = 2000;
  const auto words = split(head_bytes(text, longest_text_read), " ,;:.*");
  return !words.empty() &&
         (contains(names("use", "prefer", "avoid", "do", "no", "every", "keep"),
                   lower(words.front())) ||
          std::ranges::any_of(words, [](std::string_view word) {
            return contains(names("always", "never", "must", "don't", "don’t"), lower(word));
          }));
}

}  // namespace gitmem::inline model
