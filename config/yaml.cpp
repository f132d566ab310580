#include "config/yaml.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "config/limits.hpp"
#include "messages/base/lists.hpp"

namespace gitmem::config {
namespace {

json scalar_value(const YAML::Node& node) {
  const auto& text = node.Scalar();
  const bool may_be_typed =
      node.Tag() != "!" && !text.empty() &&
      (contains("-0123456789", text.substr(0, 1)) || text == "true" || text == "false");
  return may_be_typed ? json::parse(text).value_or(json{text}) : json{text};
}

tl::unexpected<error> too_much_text() {
  return fail(errc::invalid, "it is larger than the limit of {} MB", limits::yaml_text >> 20);
}

/// How much has been read, with each alias counted as what it stands for.
struct extent {
  std::size_t values = 0;
  std::size_t bytes = 0;
};

result<json> to_value(const YAML::Node& node, std::size_t depth, extent& read) {
  if ((read.bytes += node.Scalar().size()) > limits::yaml_text)
    return too_much_text();
  if (depth > limits::nesting || ++read.values > limits::yaml_values)
    return fail(errc::invalid, "it has more than {} values or {} levels", limits::yaml_values,
                limits::nesting);
  if (node.IsSequence()) {
    std::vector<json> items;
    for (const auto& item : node) {
      GITMEM_TRY(items.emplace_back(), to_value(item, depth + 1, read));
    }
    return json::array(items);
  }
  if (!node.IsMap())
    return node.IsScalar() ? scalar_value(node) : json{};
  json::members members;
  std::set<std::string> seen;
  for (const auto& entry : node) {
    if (!seen.insert(entry.first.Scalar()).second)
      return fail(errc::invalid, "line {} repeats the key '{}'", entry.first.Mark().line + 1,
                  entry.first.Scalar());
    read.bytes += entry.first.Scalar().size();
    GITMEM_TRY(auto value, to_value(entry.second, depth + 1, read));
    members.emplace_back(entry.first.Scalar(), std::move(value));
  }
  return json::object(members);
}

bool is_content(std::string_view line) {
  const auto text = trim(line);
  return !text.empty() && !text.starts_with('#') && text != "---" && text != "...";
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(' ');
}

std::string key_text(const std::string& key) {
  const bool plain = std::ranges::all_of(key, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  });
  return plain ? key : json{key}.dump();
}

/// JSON is YAML too, so only maps need a form of their own.
strings block_of(const std::string& key, const json& value, std::size_t indent) {
  const auto head = format("{}{}:", std::string(indent, ' '), key_text(key));
  if (value.entries().empty())
    return {format("{} {}", head, value.dump())};
  strings lines{head};
  for (const auto& [inner, item] : value.entries())
    append_all(lines, block_of(inner, item, indent + 2));
  return lines;
}

/// The line after the last one that belongs to the key on line `first`.
std::size_t end_of_entry(const strings& lines, std::size_t first) {
  const auto indent = indent_of(lines[first]);
  auto end = first + 1;
  for (auto at = end; at < lines.size(); ++at) {
    if (!is_content(lines[at]))
      continue;
    if (indent_of(lines[at]) <= indent && !trim(lines[at]).starts_with('-'))
      break;
    end = at + 1;
  }
  return end;
}

/// Edits the lines of one block map, whose parsed value is `map`.
strings edit_map(strings lines, const json& map, std::span<const std::string> path,
                 const std::optional<json>& value, std::size_t indent) {
  if (const auto sibling = std::ranges::find_if(lines, is_content); sibling != lines.end())
    indent = indent_of(*sibling);
  const auto& key = path.front();
  const auto found = std::ranges::find_if(lines, [&](std::string_view line) {
    return indent_of(line) == indent && trim(line.substr(0, line.find(':')), " \"'") == key;
  });
  const auto first = static_cast<std::size_t>(found - lines.begin());
  const auto last =
      found == lines.end() ? found : lines.begin() + std::ptrdiff_t(end_of_entry(lines, first));

  strings entry(found, last);
  if (path.size() == 1) {
    entry = value ? block_of(key, *value, indent) : strings{};
  } else {
    const bool is_block = !entry.empty() && !is_content(entry[0].substr(entry[0].find(':') + 1));
    if (!is_block)
      entry = map[key].entries().empty()
                  ? strings{format("{}{}:", std::string(indent, ' '), key_text(key))}
                  : block_of(key, map[key], indent);
    auto inner =
        edit_map({entry.begin() + 1, entry.end()}, map[key], path.subspan(1), value, indent + 2);
    entry.resize(std::ranges::any_of(inner, is_content) ? 1 : 0);
    append_all(entry, std::move(inner));
  }
  lines.insert(lines.erase(found, last), entry.begin(), entry.end());
  return lines;
}

/// yaml-cpp's own words name none of these, and often another line.
std::string likely_cause(std::string_view text) {
  const auto lines = lines_of(text);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (lines[n].starts_with("```"))
      return format("; remove the code fence on line {}", n + 1);
    if (trim(lines[n], " ").starts_with('\t') && is_content(lines[n]))
      return format("; indent line {} with spaces, not tabs", n + 1);
    if (contains(lines[n], ":\u00A0") || trim(lines[n], " -").starts_with("\u00A0"))
      return format("; replace the no-break space on line {}", n + 1);
  }
  return "";
}

}  // namespace

result<json> parse_yaml(std::string_view text) try {
  if (text.size() > limits::yaml_text)
    return too_much_text();
  extent nodes;
  // YAML allows a CR alone as a line end, and yaml-cpp does not know it.
  auto documents =
      YAML::LoadAll(contains(text, "\n") ? std::string{text} : replace_all(text, "\r", "\n"));
  const auto has_content = [](const YAML::Node& each) { return !each.IsNull(); };
  const auto first = std::ranges::find_if(documents, has_content);
  if (first == documents.end())
    return json{};
  if (const auto second = std::find_if(first + 1, documents.end(), has_content);
      second != documents.end())
    return fail(errc::invalid, "line {} starts a second document; remove the '---' above it",
                second->Mark().line + 1);
  return to_value(*first, 0, nodes);
} catch (const YAML::DeepRecursion&) {
  return fail(errc::invalid, "it has more than {} levels", limits::nesting);
} catch (const YAML::Exception& cause) {
  return fail(errc::invalid, "line {}: {}{}", cause.mark.line + 1, cause.msg, likely_cause(text));
}

result<std::string> edit_yaml(std::string_view text, const strings& path,
                              const std::optional<json>& value) {
  GITMEM_TRY(const auto document, parse_yaml(text));
  const auto views = lines_of(text);
  strings lines(views.begin(), views.end());
  if (const auto first = std::ranges::find_if(lines, is_content);
      first != lines.end() && trim(*first).starts_with('{')) {
    lines.erase(first, lines.end());
    for (const auto& [key, item] : document.entries())
      append_all(lines, block_of(key, item, 0));
  }
  lines = edit_map(std::move(lines), document, path, value, 0);
  lines.emplace_back();
  auto edited = join(lines, contains(text, "\r\n") ? "\r\n" : "\n");

  auto written = parse_yaml(edited).value_or(json{"unreadable"});
  for (const auto& key : path)
    written = written.is_text() ? written : written[key];
  if (written.dump() != value.value_or(json{}).dump())
    return fail(errc::refused, "its layout allows no safe change; edit it by hand");
  return edited;
}

}  // namespace gitmem::config
