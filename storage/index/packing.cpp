#include "storage/index/packing.hpp"

#include <cstring>
#include <tuple>
#include <type_traits>

namespace gitmem::storage {
namespace {

template <class T, class Wanted>
concept either_constness_of = std::same_as<std::remove_const_t<T>, Wanted>;

// Structured bindings stop compiling when a struct gains a field, so none can be forgotten.

auto fields(either_constness_of<fact> auto& item) {
  auto& [id, text, place, kind, strength, confidence, verified, source, status, task, subject,
         value, applies_to, anchor, cues, guard, tags, from, support, tools, facts, conflicts_with,
         supersedes, superseded_by, created, expires, last_verified, revised, foreign,
         hand_edited] = item;
  return std::tie(id, text, place, kind, strength, confidence, verified, source, status, task,
                  subject, value, applies_to, anchor, cues, guard, tags, from, support, tools,
                  facts, conflicts_with, supersedes, superseded_by, created, expires, last_verified,
                  revised, foreign, hand_edited);
}

auto fields(either_constness_of<note> auto& item) {
  auto& [id, kind, shelf, key, title, body, source, loaded_by, tags, aliases, links, status,
         created, updated, foreign] = item;
  return std::tie(id, kind, shelf, key, title, body, source, loaded_by, tags, aliases, links,
                  status, created, updated, foreign);
}

auto fields(either_constness_of<provenance> auto& from) {
  auto& [tool, extracted_by, session, sessions, pull_request, approved_by, tier] = from;
  return std::tie(tool, extracted_by, session, sessions, pull_request, approved_by, tier);
}

template <class T>
  requires either_constness_of<T, code_anchor> || either_constness_of<T, triggers>
auto fields(T& value) {
  auto& [first, second, third, fourth, fifth] = value;
  return std::tie(first, second, third, fourth, fifth);
}

template <class T>
  requires either_constness_of<T, fact_place> || either_constness_of<T, conditions> ||
           either_constness_of<T, evidence>
auto fields(T& value) {
  auto& [first, second, third, fourth] = value;
  return std::tie(first, second, third, fourth);
}

template <class T>
  requires either_constness_of<T, revision> || requires(T pair) { pair.second; }
auto fields(T& value) {
  auto& [first, second] = value;
  return std::tie(first, second);
}

template <class T>
concept plain = std::is_scalar_v<T> || std::same_as<T, timestamp>;

constexpr unsigned char more_digits = 0x80;

struct packer {
  std::string bytes;

  void put_size(std::size_t size) {
    for (; size >= more_digits; size /= more_digits)
      bytes += static_cast<char>((size % more_digits) | more_digits);
    bytes += static_cast<char>(size);
  }
  void put(const std::string& text) {
    put_size(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put_size(value ? 1 : 0);
    if (value)
      put(*value);
  }
  template <class T>
  void put(const std::vector<T>& list) {
    put_size(list.size());
    for (const auto& item : list)
      put(item);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_enum_v<T> || std::same_as<T, bool>)
      put_size(static_cast<std::size_t>(value));
    else if constexpr (plain<T>)
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    else
      std::apply([this](const auto&... field) { (this->put(field), ...); }, fields(value));
  }
};

struct unpacker {
  std::string_view rest;
  bool intact = true;

  std::string_view take(std::size_t size) {
    intact = intact && size <= rest.size();
    const auto taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  std::size_t get_size() {
    std::size_t size = 0;
    for (std::size_t scale = 1; intact; scale *= more_digits) {
      const auto taken = take(1);
      const auto digit = static_cast<unsigned char>(intact ? taken.front() : 0);
      size += (digit % more_digits) * scale;
      if (digit < more_digits)
        break;
    }
    return size;
  }
  void get(std::string& text) { text = take(get_size()); }
  template <class T>
  void get(std::optional<T>& value) {
    if (get_size() != 0) {
      T held{};
      get(held);
      value = std::move(held);
    }
  }
  template <class T>
  void get(std::vector<T>& list) {
    for (auto left = get_size(); left > 0 && intact; --left)
      get(list.emplace_back());
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T> || std::same_as<T, bool>) {
      const auto number = get_size();
      if constexpr (named_enum<T>)
        intact = intact && number < names_of(T{}).size();
      value = static_cast<T>(number);
    } else if constexpr (plain<T>) {
      if (const auto taken = take(sizeof value); intact)
        std::memcpy(&value, taken.data(), sizeof value);
    } else {
      std::apply([this](auto&... field) { (this->get(field), ...); }, fields(value));
    }
  }
};

}  // namespace

std::string pack(const entry& item) {
  packer out;
  out.put_size(item.index());
  std::visit([&](const auto& held) { out.put(held); }, item);
  return std::move(out.bytes);
}

std::optional<entry> unpack_entry(std::string_view bytes) {
  unpacker in{bytes};
  auto item = in.get_size() == 0 ? entry{fact{}} : entry{note{}};
  std::visit([&](auto& held) { in.get(held); }, item);
  return in.intact && in.rest.empty() ? std::optional{std::move(item)} : std::nullopt;
}

}  // namespace gitmem::storage
