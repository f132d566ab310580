#pragma once

#include <chrono>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <variant>

#include <boost/pfr/core.hpp>

#include "messages/base/names.hpp"

/// Plain aggregates as bytes without names or versions, for the index and the daemon's socket.
namespace gitmem::storage::inline os::bytes {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// Written as a size is: seven bits a byte, the lowest first.
template <class T>
concept small_number = std::is_enum_v<T> || std::same_as<T, bool>;
inline constexpr unsigned char more_digits = 0x80;

/// Written as it lies in memory.
template <class T>
concept plain =
    std::is_arithmetic_v<T> || is_a<T, std::chrono::duration> || is_a<T, std::chrono::time_point>;

/// For a class that is no aggregate: a specialisation has `put(writer&, const T&)` and
/// `take(reader&, T&)`.
template <class T>
struct codec;

class writer {
 public:
  std::string written;

  void put_size(std::size_t size) {
    for (; size >= more_digits; size /= more_digits)
      written += static_cast<char>((size % more_digits) | more_digits);
    written += static_cast<char>(size);
  }

  void put_text(std::string_view text) {
    put_size(text.size());
    written += text;
  }

  template <class T>
  void put(const T& value) {
    if constexpr (small_number<T>) {
      put_size(static_cast<std::size_t>(value));
    } else if constexpr (plain<T>) {
      written.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      put(value.native());
    } else if constexpr (std::same_as<T, std::string>) {
      put_text(value);
    } else if constexpr (std::ranges::range<T>) {
      put_size(value.size());
      for (const auto& item : value)
        put(item);
    } else if constexpr (is_a<T, std::optional>) {
      put(value.has_value());
      if (value)
        put(*value);
    } else if constexpr (is_a<T, std::variant>) {
      put_size(value.index());
      std::visit([this](const auto& held) { this->put(held); }, value);
    } else if constexpr (is_a<T, std::pair>) {
      put(value.first);
      put(value.second);
    } else if constexpr (!std::is_aggregate_v<T>) {
      codec<T>::put(*this, value);
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }
};

/// Reads what a `writer` wrote. Like a stream it remembers its first failure: ask `read_whole`.
class reader {
 public:
  explicit reader(std::string_view written) : rest_{written} {}

  bool read_whole() const { return sound_ && rest_.empty(); }
  void require(bool holds) { sound_ = sound_ && holds; }

  std::size_t take_size() {
    std::size_t size = 0;
    for (std::size_t scale = 1; sound_; scale *= more_digits) {
      const auto taken = next(1);
      const auto digit = static_cast<unsigned char>(sound_ ? taken.front() : 0);
      size += (digit % more_digits) * scale;
      if (digit < more_digits)
        break;
    }
    return size;
  }

  std::string_view take_text() { return next(take_size()); }

  template <class T>
  void take(T& value) {
    if constexpr (small_number<T>) {
      const auto number = take_size();
      if constexpr (named_enum<T>)
        require(number < names_of(T{}).size());
      value = static_cast<T>(number);
    } else if constexpr (plain<T>) {
      if (const auto taken = next(sizeof value); sound_)
        std::memcpy(static_cast<void*>(&value), taken.data(), sizeof value);
    } else if constexpr (std::same_as<T, std::filesystem::path> || std::same_as<T, std::string>) {
      value = take_text();
    } else if constexpr (std::ranges::range<T>) {
      take_items(value);
    } else if constexpr (is_a<T, std::optional>) {
      value = made<bool>() ? T{made<typename T::value_type>()} : std::nullopt;
    } else if constexpr (is_a<T, std::variant>) {
      take_alternative<0>(take_size(), value);
    } else if constexpr (is_a<T, std::pair>) {
      take(value.first);
      take(value.second);
    } else if constexpr (!std::is_aggregate_v<T>) {
      codec<T>::take(*this, value);
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [this](auto& field) { this->take(field); });
    }
  }

  template <class T>
  T made() {
    T value{};
    take(value);
    return value;
  }

 private:
  std::string_view next(std::size_t size) {
    require(size <= rest_.size());
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class List>
  void take_items(List& list) {
    list.clear();
    auto count = take_size();
    for (require(count <= rest_.size()); sound_ && count > 0; --count)
      if constexpr (is_a<List, std::map>)
        list.insert(made<std::pair<typename List::key_type, typename List::mapped_type>>());
      else
        take(list.emplace_back());
  }

  template <std::size_t N, class Variant>
  void take_alternative(std::size_t index, Variant& value) {
    if constexpr (N == std::variant_size_v<Variant>)
      sound_ = false;
    else if (index == N)
      take(value.template emplace<N>());
    else
      take_alternative<N + 1>(index, value);
  }

  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace gitmem::storage::inline os::bytes
