#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/base/names.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"

/// JSON values, without a library's header.
namespace gitmem {

/// An immutable JSON value for the program's edges: payloads, reports and state files.
///
/// It keeps nlohmann's header, which costs seconds a file, in one place, and reading never throws:
/// what is missing or of another type is null or empty. Objects keep their keys' order.
class json {
 public:
  using member = std::pair<std::string, json>;
  using members = std::vector<member>;

  json() = default;
  json(std::string_view text);
  json(const std::string& text) : json{std::string_view{text}} {}
  json(const char* text) : json{std::string_view{text}} {}
  json(double number);
  template <std::integral Number>
  json(Number number)
      : json{std::same_as<Number, bool> ? of_bool(number != 0)
                                        : of_integer(static_cast<std::int64_t>(number))} {}
  json(timestamp time) : json{iso_time(time)} {}
  template <named_enum Enum>
  json(Enum value) : json{name(value)} {}
  template <class T>
  json(const std::optional<T>& value) : json{value ? json{*value} : json{}} {}
  json(const strings& list);

  /// Keys must be distinct.
  static json object(const members& entries = {});
  static json array(const std::vector<json>& items = {});
  template <class Range, class Convert>
  static json array(const Range& range, Convert convert) {
    std::vector<json> items;
    for (const auto& item : range)
      items.emplace_back(convert(item));
    return array(items);
  }
  /// The text, or null if it is empty.
  static json text_or_null(std::string_view text);
  /// Takes a BOM, and reads half a surrogate pair or a stray byte as U+FFFD.
  static result<json> parse(std::string_view text);
  static json parse_or_null(std::string_view text) { return parse(text).value_or(json{}); }

  bool is_null() const;
  bool is_text() const;
  bool is_array() const;
  bool is_object() const;

  json operator[](std::string_view key) const;
  std::string text() const;
  std::optional<double> number() const;
  std::optional<std::int64_t> integer() const;
  /// The integer, or 0.
  std::size_t count() const { return static_cast<std::size_t>(integer().value_or(0)); }
  std::optional<bool> boolean() const;
  std::optional<timestamp> time() const { return parse_time(text()); }
  std::vector<json> items() const;
  /// The items of an array; any other value is a list of one.
  std::vector<json> as_list() const { return is_array() ? items() : std::vector{*this}; }
  members entries() const;
  /// The strings of an array.
  strings texts() const;

  /// One line without spaces.
  std::string dump() const;
  std::string pretty() const;
  /// A text without its quotes, and any other value as `dump` has it.
  std::string unquoted() const { return is_text() ? text() : dump(); }

 private:
  struct access;

  static json of_bool(bool value);
  static json of_integer(std::int64_t value);

  std::shared_ptr<const void> node_;
};

}  // namespace gitmem
