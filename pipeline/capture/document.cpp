#include "pipeline/capture/document.hpp"

#include <bit>
#include <utility>

#include <simdjson.h>

#include "config/json.hpp"

namespace gitmem::capture {

using simdjson::dom::element;

struct node::access {
  static node wrap(element value) {
    node wrapped;
    wrapped.element_ = std::bit_cast<decltype(element_)>(value);
    wrapped.present_ = !value.is_null();
    return wrapped;
  }

  template <class T>
  static std::optional<T> as(const node& self) {
    T typed{};
    if (self && std::bit_cast<element>(self.element_).get(typed) == simdjson::SUCCESS)
      return typed;
    return std::nullopt;
  }
};

bool node::is_text() const {
  return access::as<std::string_view>(*this).has_value();
}

bool node::is_object() const {
  return access::as<simdjson::dom::object>(*this).has_value();
}

bool node::is_true() const {
  return access::as<bool>(*this).value_or(false);
}

node node::operator[](std::string_view key) const {
  const auto object = access::as<simdjson::dom::object>(*this);
  element member;
  return object && object->at_key(key).get(member) == simdjson::SUCCESS ? access::wrap(member)
                                                                        : node{};
}

node node::first_of(std::initializer_list<std::string_view> keys) const {
  for (const auto key : keys)
    if (const auto member = (*this)[key])
      return member;
  return {};
}

std::string_view node::text() const {
  return access::as<std::string_view>(*this).value_or("");
}

std::optional<int> node::integer() const {
  const auto number = access::as<std::int64_t>(*this);
  return number && std::in_range<int>(*number) ? std::optional{static_cast<int>(*number)}
                                               : std::nullopt;
}

std::uint64_t node::size() const {
  return access::as<std::uint64_t>(*this).value_or(0);
}

std::optional<timestamp> node::time() const {
  const auto number = access::as<double>(*this);
  if (!number)
    return is_text() ? parse_time(text()) : std::nullopt;
  // Read as seconds this is the year 5138, and as milliseconds 1973.
  constexpr double most_seconds = 1e11;
  const double milliseconds = *number < most_seconds ? *number * 1000 : *number;
  if (milliseconds <= 0 || milliseconds >= most_seconds * 1000)
    return std::nullopt;
  return timestamp{std::chrono::milliseconds{static_cast<std::int64_t>(milliseconds)}};
}

std::vector<node> node::items() const {
  std::vector<node> found;
  if (const auto array = access::as<simdjson::dom::array>(*this))
    for (const auto item : *array)
      found.push_back(access::wrap(item));
  return found;
}

std::vector<std::pair<std::string_view, node>> node::entries() const {
  std::vector<std::pair<std::string_view, node>> found;
  if (const auto object = access::as<simdjson::dom::object>(*this))
    for (const auto [key, value] : *object)
      found.emplace_back(key, access::wrap(value));
  return found;
}

std::string node::dump() const {
  return present_ ? simdjson::minify(std::bit_cast<element>(element_)) : "";
}

struct document::parser : simdjson::dom::parser {};

document::document() : parser_{std::make_unique<parser>()} {}
document::~document() = default;

node document::parse(std::string_view text) {
  if (text.empty())
    return {};
  text = without_bom(text);
  element root;
  const auto outcome = parser_->parse(text.data(), text.size()).get(root);
  if (outcome == simdjson::SUCCESS)
    return node::access::wrap(root);
  // JavaScript agents cut output in the middle of a surrogate pair, which simdjson refuses.
  if (outcome == simdjson::STRING_ERROR || outcome == simdjson::UTF8_ERROR)
    if (const auto repaired = json::parse(text);
        repaired && parser_->parse(repaired->dump()).get(root) == simdjson::SUCCESS)
      return node::access::wrap(root);
  return {};
}

}  // namespace gitmem::capture
