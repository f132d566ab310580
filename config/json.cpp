#include "config/json.hpp"

#include <charconv>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "config/limits.hpp"

namespace gitmem {

using node = nlohmann::ordered_json;

struct json::access {
  static const node& get(const json& value) {
    static const node null;
    return value.node_ ? *static_cast<const node*>(value.node_.get()) : null;
  }

  static json own(node value) {
    json owner;
    owner.node_ = std::make_shared<const node>(std::move(value));
    return owner;
  }

  /// A part that keeps its whole document alive.
  static json part(const json& whole, const node& child) {
    json view;
    view.node_ = {whole.node_, &child};
    return view;
  }
};

namespace {

/// The UTF-16 unit of a `\uXXXX` escape at the start of the text, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit;
}

/// JavaScript clients cut strings in the middle of an emoji, and no parser takes what is left.
std::string without_lone_surrogates(std::string text) {
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const std::string_view rest = std::string_view{text}.substr(at);
    const auto half = escaped_unit(rest) & 0xFC00;
    if (half == 0xD800 && (escaped_unit(rest.substr(6)) & 0xFC00) == 0xDC00)
      at += 6;
    else if (half == 0xD800 || half == 0xDC00)
      text.replace(at, 6, "\\ufffd");
  }
  return text;
}

bool is_too_deep(std::string_view text) {
  std::ptrdiff_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && std::cmp_less_equal(depth, limits::nesting); ++at) {
    const char c = text[at];
    if (c == '\\')
      ++at;
    else if (c == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return std::cmp_greater(depth, limits::nesting);
}

/// nlohmann's own builder compares each key of an ordered object with all before it, and copies the
/// members whenever the object grows.
class builder final : public nlohmann::json_sax<node> {
 public:
  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*typed*/) override { return add(value); }
  bool string(std::string& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return add(close().values); }

  bool start_object(std::size_t /*size*/) override { return open(); }
  bool key(std::string& name) override {
    open_.back().keys.push_back(name);
    return true;
  }
  /// A repeated key keeps its first place and its last value.
  bool end_object() override {
    auto [keys, values] = close();
    node::object_t members;
    members.reserve(keys.size());
    std::unordered_map<std::string_view, node*> places;
    for (std::size_t n = 0; n < keys.size(); ++n) {
      auto& place = places[keys[n]];
      if (place == nullptr)
        place = &members.emplace_back(keys[n], nullptr).second;
      *place = std::move(values[n]);
    }
    return add(std::move(members));
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const node::exception& cause) override {
    fault = dynamic_cast<const node::out_of_range*>(&cause) != nullptr ? "a number is out of range"
                                                                       : format("at byte {}", byte);
    return false;
  }

  node document() && { return std::move(open_.front().values.front()); }

  std::string fault;

 private:
  struct container {
    strings keys;
    node::array_t values;
  };

  bool add(node value) {
    open_.back().values.push_back(std::move(value));
    return true;
  }
  bool open() {
    open_.emplace_back();
    return true;
  }
  container close() {
    auto last = std::move(open_.back());
    open_.pop_back();
    return last;
  }

  std::vector<container> open_{1};
};

std::string render(const node& value, int indent) {
  return value.dump(indent, ' ', false, node::error_handler_t::replace);
}

}  // namespace

json::json(std::string_view text) : json{access::own(text)} {}
json::json(double number) : json{access::own(number)} {}
json::json(const strings& list) : json{access::own(list)} {}

json json::of_bool(bool value) {
  return access::own(value);
}

json json::of_integer(std::int64_t value) {
  return access::own(value);
}

json json::object(const members& entries) {
  node::object_t built;
  built.reserve(entries.size());
  for (const auto& [key, value] : entries)
    built.emplace_back(key, access::get(value));
  return access::own(std::move(built));
}

json json::array(const std::vector<json>& items) {
  node::array_t built;
  for (const auto& item : items)
    built.push_back(access::get(item));
  return access::own(std::move(built));
}

json json::text_or_null(std::string_view text) {
  return text.empty() ? json{} : json{text};
}

result<json> json::parse(std::string_view text) {
  if (is_too_deep(text))
    return fail(errc::invalid, "JSON is nested more than {} levels deep", limits::nesting);
  builder built;
  if (!node::sax_parse(without_lone_surrogates(valid_utf8(text)), &built))
    return fail(errc::invalid, "not valid JSON ({})", built.fault);
  return access::own(std::move(built).document());
}

bool json::is_null() const {
  return access::get(*this).is_null();
}

bool json::is_text() const {
  return access::get(*this).is_string();
}

bool json::is_array() const {
  return access::get(*this).is_array();
}

bool json::is_object() const {
  return access::get(*this).is_object();
}

json json::operator[](std::string_view key) const {
  const auto& self = access::get(*this);
  const auto found = self.find(key);
  return found == self.end() ? json{} : access::part(*this, *found);
}

std::string json::text() const {
  return is_text() ? access::get(*this).get<std::string>() : "";
}

std::optional<double> json::number() const {
  const auto& self = access::get(*this);
  return self.is_number() ? std::optional{self.get<double>()} : std::nullopt;
}

std::optional<std::int64_t> json::integer() const {
  const auto& self = access::get(*this);
  return self.is_number_integer() ? std::optional{self.get<std::int64_t>()} : std::nullopt;
}

std::optional<bool> json::boolean() const {
  const auto& self = access::get(*this);
  return self.is_boolean() ? std::optional{self.get<bool>()} : std::nullopt;
}

std::vector<json> json::items() const {
  std::vector<json> found;
  if (is_array())
    for (const auto& item : access::get(*this))
      found.push_back(access::part(*this, item));
  return found;
}

json::members json::entries() const {
  members found;
  if (is_object())
    for (const auto& [key, value] : access::get(*this).get_ref<const node::object_t&>())
      found.emplace_back(key, access::part(*this, value));
  return found;
}

strings json::texts() const {
  strings found;
  for (const auto& item : items())
    if (item.is_text())
      found.push_back(item.text());
  return found;
}

std::string json::dump() const {
  return render(access::get(*this), -1);
}

std::string json::pretty() const {
  return render(access::get(*this), 2);
}

}  // namespace gitmem
