#include "frontends/setup/json_text.hpp"

#include <algorithm>

namespace gitmem::setup {
namespace {

constexpr auto npos = std::string::npos;
constexpr std::string_view space = " \t\r\n";

/// Just behind the string that starts at `quote`.
std::size_t string_end(std::string_view text, std::size_t quote) {
  auto at = quote + 1;
  while (at < text.size() && text[at] != '"')
    at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

/// Calls `visit` with each offset outside a string. It returns the offset at which to go on.
void walk(std::string_view text, std::size_t at, auto visit) {
  while (at < text.size())
    at = text[at] == '"' ? string_end(text, at) : visit(at);
}

std::string without_comments(std::string_view text) {
  std::string bare{text};
  const auto blank = [&](std::size_t begin, std::size_t end) {
    end = std::min(end, bare.size());
    bare.replace(begin, end - begin, end - begin, ' ');
    return end;
  };
  walk(text, blank(0, text.size() - without_bom(text).size()), [&](std::size_t at) {
    if (text.substr(at, 2) == "//")
      return blank(at, text.find_first_of("\r\n", at));
    if (text.substr(at, 2) != "/*")
      return at + 1;
    const auto closing = text.find("*/", at + 2);
    return closing == npos ? npos : blank(at, closing + 2);
  });
  return bare;
}

bool ends_in_line_comment(const std::string& text) {
  return without_comments(text + 'x').ends_with(' ');
}

std::string without_trailing_commas(std::string_view bare) {
  std::string strict{bare};
  walk(bare, 0, [&](std::size_t at) {
    if (bare[at] == ',' && at > 0) {
      const auto before = bare.find_last_not_of(space, at - 1);
      const auto after = bare.find_first_not_of(space, at + 1);
      if (before != npos && after != npos && !contains("{[", bare.substr(before, 1)) &&
          contains("}]", bare.substr(after, 1)))
        strict[at] = ' ';
    }
    return at + 1;
  });
  return strict;
}

std::string dotted(const json_text::path& where) {
  strings parts;
  for (const auto& each : where)
    parts.push_back(std::visit([](const auto& part) { return format("{}", part); }, each));
  return join(parts, ".");
}

json_text::path parent_of(const json_text::path& where) {
  return {where.begin(), where.end() - 1};
}

}  // namespace

result<json_text> json_text::parse(std::string text) {
  json_text document;
  if (contains(text, "\r\n"))
    document.line_end_ = "\r\n";
  if (trim(without_comments(text)).empty()) {
    const bool open_line = !without_bom(text).empty() && !text.ends_with('\n');
    text += format("{}{{}}{}", open_line ? document.line_end_ : "", document.line_end_);
  }
  document.splice({}, text);
  GITMEM_TRY(const auto value, json::parse(without_trailing_commas(document.bare_)));
  if (!value.is_object())
    return fail(errc::invalid, "not a JSON object");
  if (const auto members = document.elements_of(*document.find({})); !members.empty())
    if (auto indent = document.indent_at(members.front().begin); !indent.empty())
      document.indent_unit_ = std::move(indent);
  return document;
}

json json_text::at(const path& where) const {
  const auto found = find(where);
  if (!found)
    return {};
  const auto value = std::string_view{bare_}.substr(found->begin, found->end - found->begin);
  return json::parse_or_null(without_trailing_commas(value));
}

std::string json_text::text_at(const path& where) const {
  const auto found = find(where);
  return found ? text_.substr(found->begin, found->end - found->begin) : "";
}

void json_text::replace(const path& where, std::string_view written) {
  if (const auto found = find(where))
    splice(*found, written);
}

bool json_text::is_blank() const {
  return trim(without_bom(text_), "{} \t\r\n").empty();
}

result<void> json_text::set(const path& where, const json& value) {
  if (const auto old = find(where)) {
    if (at(where).dump() != value.dump())
      splice(*old, render(value, indent_at(old->begin)));
    return {};
  }
  const auto& key = std::get<std::string>(where.back());
  const auto above = parent_of(where);
  const auto container = find(above);
  if (!container || bare_[container->begin] == 'n')  // null
    return set(above, json::object({{key, value}}));
  if (bare_[container->begin] != '{')
    return fail(errc::invalid, "`{}` is not a JSON object", dotted(above));
  insert(*container, json{key}.dump() + ": ", value);
  return {};
}

result<void> json_text::append(const path& array, const json& value) {
  const auto container = find(array);
  if (!container || bare_[container->begin] == 'n')
    return set(array, json::array({value}));
  if (bare_[container->begin] != '[')
    return fail(errc::invalid, "`{}` is not a JSON array", dotted(array));
  insert(*container, "", value);
  return {};
}

void json_text::erase(path where) {
  while (!where.empty() && find(where)) {
    const auto above = parent_of(where);
    const auto elements = elements_of(*find(above));
    erase_element(elements, *position_of(where.back(), elements));

    const auto left = *find(above);
    const span inside{left.begin + 1, left.end - 1};
    if (text_.find_first_not_of(space, inside.begin) != inside.end)
      return;
    splice(inside, "");
    where = above;
  }
}

std::size_t json_text::skip_space(std::size_t at) const {
  return bare_.find_first_not_of(space, at);
}

json_text::span json_text::value_from(std::size_t begin) const {
  if (bare_[begin] == '"')
    return {begin, string_end(bare_, begin)};
  if (bare_[begin] != '{' && bare_[begin] != '[')
    return {begin, bare_.find_first_of(",]} \t\r\n", begin)};
  span value{begin, begin};
  int depth = 0;
  walk(bare_, begin, [&](std::size_t at) {
    const char c = bare_[at];
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    value.end = at + 1;
    return depth == 0 ? npos : at + 1;
  });
  return value;
}

std::vector<json_text::element> json_text::elements_of(span container) const {
  std::vector<element> elements;
  const char kind = bare_[container.begin];
  if (kind != '{' && kind != '[')
    return elements;
  for (auto at = skip_space(container.begin + 1); at + 1 < container.end;) {
    element next{.begin = at};
    if (kind == '{') {
      const auto key = value_from(at);
      next.key = json::parse_or_null(bare_.substr(at, key.end - at)).text();
      at = skip_space(skip_space(key.end) + 1);
    }
    next.value = value_from(at);
    at = bare_.find_first_not_of(", \t\r\n", next.value.end);
    elements.push_back(std::move(next));
  }
  return elements;
}

std::optional<std::size_t> json_text::position_of(const step& wanted,
                                                  const std::vector<element>& elements) {
  if (const auto* position = std::get_if<std::size_t>(&wanted))
    return *position < elements.size() ? std::optional{*position} : std::nullopt;
  // Of two equal keys, parsers take the last.
  for (auto n = elements.size(); n-- > 0;)
    if (elements[n].key == std::get<std::string>(wanted))
      return n;
  return std::nullopt;
}

std::optional<json_text::span> json_text::find(const path& where) const {
  auto found = value_from(skip_space(0));
  for (const auto& each : where) {
    const auto elements = elements_of(found);
    const auto position = position_of(each, elements);
    if (!position)
      return std::nullopt;
    found = elements[*position].value;
  }
  return found;
}

std::string json_text::indent_at(std::size_t position) const {
  const auto line = text_.rfind('\n', position) + 1;  // 0 on the first line
  return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
}

std::string json_text::render(const json& value, std::string_view indent) const {
  const auto pretty = value.pretty();
  std::string text;
  for (const auto line : lines_of(pretty)) {
    const auto start = line.find_first_not_of(' ');
    if (!text.empty())
      text.append(line_end_).append(indent);
    for (std::size_t level = 0; level < start / 2; ++level)
      text += indent_unit_;
    text += line.substr(start);
  }
  return text;
}

void json_text::insert(span container, const std::string& label, const json& value) {
  const auto elements = elements_of(container);
  const auto closing = container.end - 1;
  // Behind the last element's comma and comments, and before the space that leads to the bracket.
  const auto spot = text_.find_last_not_of(space, closing - 1) + 1;
  const bool spans_lines = text_.find('\n', container.begin) < closing;
  const auto outer = indent_at(container.begin);

  if (elements.empty()) {
    const auto indent = outer + indent_unit_;
    splice({spot, spot}, line_end_ + indent + label + render(value, indent) +
                             (spans_lines ? "" : line_end_ + outer));
    return;
  }
  const auto& last = elements.back();
  const bool has_comma = bare_[skip_space(last.value.end)] == ',';
  const auto indent = indent_at(last.begin);
  const auto added =
      spans_lines ? line_end_ + indent + label + render(value, indent) : ' ' + label + value.dump();
  splice({spot, spot}, has_comma ? added + ',' : added);
  if (!has_comma)
    splice({last.value.end, last.value.end}, ",");
}

void json_text::erase_element(const std::vector<element>& elements, std::size_t position) {
  const auto& gone = elements[position];
  const auto comma = skip_space(gone.value.end);
  const bool has_comma = bare_[comma] == ',';
  if (has_comma)
    splice({comma, comma + 1}, "");

  // The space before it goes too, unless a `//` comment would then swallow what follows.
  auto begin = text_.find_last_not_of(space, gone.begin - 1) + 1;
  const char next = text_[text_.find_first_not_of(" \t", gone.value.end)];
  if (next != '\r' && next != '\n' && ends_in_line_comment(text_.substr(0, begin)))
    begin = gone.begin;
  splice({begin, gone.value.end}, "");

  if (!has_comma && position > 0) {
    const auto earlier = skip_space(elements[position - 1].value.end);
    splice({earlier, earlier + 1}, "");
  }
}

void json_text::splice(span old, std::string_view replacement) {
  text_.replace(old.begin, old.end - old.begin, replacement);
  bare_ = without_comments(text_);
}

}  // namespace gitmem::setup
