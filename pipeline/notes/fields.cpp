#include "pipeline/notes/fields.hpp"

#include <algorithm>
#include <set>

namespace gitmem::notes {
namespace {

std::string plain_key(std::string_view key) {
  auto plain = lower(key);
  std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return plain;
}

auto is_named(std::string_view key) {
  return [wanted = plain_key(key)](const json::member& each) {
    return plain_key(each.first) == wanted;
  };
}

std::optional<std::string> text_in(const json& value) {
  if (value.is_text() || value.is_null())
    return std::string{trim(value.text())};
  return value.number() ? std::optional{value.dump()} : std::nullopt;
}

}  // namespace

fields::fields(const json& object) : left_{object.entries()} {
  if (!object.is_object())
    status_ = fail(errc::invalid, "it must be one JSON object, in braces");
}

fields fields::parse(std::string_view text) {
  const auto parsed = json::parse(text);
  fields read{parsed.value_or(json{})};
  if (trim(without_bom(text)).empty())
    read.status_ = fail(errc::invalid, "it is empty");
  else if (contains(text, std::string_view{"\0", 1}))
    read.status_ = fail(errc::invalid, "it is not UTF-8 text; convert it");
  else if (!parsed)
    read.status_ = fail(errc::invalid, "it is {}", parsed.error().message);
  return read;
}

bool fields::has(std::string_view key) const {
  return std::ranges::any_of(left_, is_named(key));
}

json fields::take(std::string_view key) {
  add_once(asked_for_, key);
  const auto found = std::ranges::find_if(left_, is_named(key));
  if (found == left_.end())
    return {};
  auto value = found->second;
  left_.erase(found);
  if (has(key))
    reject(key, "is there twice");
  return value;
}

std::string fields::text(std::string_view key) {
  const auto value = text_in(take(key));
  if (!value)
    reject(key, "must be text");
  return value.value_or("");
}

strings fields::list(std::string_view key) {
  const auto value = take(key);
  strings texts;
  for (const auto& item : value.as_list())
    if (auto text = text_in(item); !text)
      reject(key, "must be text, or a list of texts");
    else if (!text->empty())
      texts.push_back(std::move(*text));
  return texts;
}

strings fields::words(std::string_view key) {
  return comma_separated(list(key));
}

bool fields::flag(std::string_view key) {
  const auto value = take(key);
  const auto word = lower(text_in(value).value_or(value.dump()));
  const bool is_set = contains(strings{"true", "yes", "1"}, word);
  if (!is_set && !contains(strings{"false", "no", "0", ""}, word))
    reject(key, "must be true or false");
  return is_set;
}

std::optional<timestamp> fields::time(std::string_view key) {
  const auto typed = text(key);
  const auto parsed = parse_time(typed);
  if (!typed.empty() && !parsed)
    reject(key, "must be a time such as 2026-03-07T09:30:00Z");
  return parsed;
}

void fields::reject(std::string_view key, std::string_view complaint) {
  if (status_)
    status_ = fail(errc::invalid, "the field '{}' {}", shorten(one_line(key), 60), complaint);
}

json::members fields::rest() const {
  return left_;
}

void fields::refuse_rest() {
  if (!left_.empty())
    reject(left_.front().first, format("is unknown; the fields are {}", join(asked_for_, ", ")));
}

strings comma_separated(const strings& typed) {
  strings pieces;
  std::set<std::string_view> seen;
  for (const auto& each : typed)
    for (const auto piece : split(each, ",;"))
      if (!trim(piece).empty() && seen.insert(trim(piece)).second)
        pieces.emplace_back(trim(piece));
  return pieces;
}

}  // namespace gitmem::notes
