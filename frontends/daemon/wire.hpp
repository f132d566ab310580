#pragma once

// Turns plain aggregates into bytes and back, field by field. Only programs of one build talk to
// each other, so the format has no names and no versions.

#include <chrono>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>
#include <variant>

#include <boost/pfr/core.hpp>

#include "messages/job.hpp"
#include "messages/requests.hpp"

namespace gitmem::daemon::wire {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept plain_bytes = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                      is_a<T, std::chrono::duration> || is_a<T, std::chrono::time_point>;

/// What a message of this kind holds when the job is a `Request`.
template <class Message, class Request>
using content_of =
    std::conditional_t<std::same_as<Message, any_request>, Request, typename Request::report>;

template <class T>
void put(std::string& out, const T& value) {
  if constexpr (plain_bytes<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::same_as<T, std::filesystem::path>) {
    put(out, value.native());
  } else if constexpr (std::same_as<T, std::string>) {
    put(out, value.size());
    out += value;
  } else if constexpr (std::ranges::range<T>) {
    put(out, value.size());
    for (const auto& item : value)
      put(out, item);
  } else if constexpr (is_a<T, std::optional>) {
    put(out, value.has_value());
    if (value)
      put(out, *value);
  } else if constexpr (is_a<T, std::variant>) {
    put(out, value.index());
    std::visit([&](const auto& held) { put(out, held); }, value);
  } else if constexpr (std::derived_from<T, any_message>) {
    all_requests::first([&]<class Request>(std::size_t position) {
      const auto* held = value.template as<content_of<T, Request>>();
      if (held != nullptr) {
        put(out, position);
        put(out, *held);
      }
      return held != nullptr;
    });
  } else if constexpr (is_a<T, std::pair>) {
    put(out, value.first);
    put(out, value.second);
  } else if constexpr (!std::is_empty_v<T>) {
    boost::pfr::for_each_field(value, [&](const auto& field) { put(out, field); });
  }
}

/// Reads what `put` wrote. Once the bytes run out it only yields defaults.
class reader {
 public:
  explicit reader(std::string_view bytes) : rest_{bytes} {}

  bool read_whole() const { return sound_ && rest_.empty(); }

  template <class T>
  void take(T& value) {
    if constexpr (plain_bytes<T>) {
      if (const auto bytes = next(sizeof value); sound_)
        std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    } else if constexpr (std::same_as<T, std::filesystem::path> || std::same_as<T, std::string>) {
      value = next(made<std::size_t>());
    } else if constexpr (is_a<T, std::map>) {
      for (auto count = length(); sound_ && count > 0; --count)
        value.insert(made<std::pair<typename T::key_type, typename T::mapped_type>>());
    } else if constexpr (std::ranges::range<T>) {
      for (auto count = length(); sound_ && count > 0; --count)
        value.insert(value.end(), made<typename T::value_type>());
    } else if constexpr (is_a<T, std::optional>) {
      value = made<bool>() ? T{made<typename T::value_type>()} : std::nullopt;
    } else if constexpr (is_a<T, std::variant>) {
      take_alternative<0>(made<std::size_t>(), value);
    } else if constexpr (std::derived_from<T, any_message>) {
      const auto kind = made<std::size_t>();
      const bool is_known = all_requests::first([&]<class Request>(std::size_t position) {
        if (position == kind)
          value = this->made<content_of<T, Request>>();
        return position == kind;
      });
      sound_ = sound_ && is_known;
    } else if constexpr (is_a<T, std::pair>) {
      take(value.first);
      take(value.second);
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(
          value, [this]<class Field>(Field& field) { field = this->made<Field>(); });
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
    sound_ = sound_ && size <= rest_.size();
    const auto bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  std::size_t length() {
    const auto count = made<std::size_t>();
    sound_ = sound_ && count <= rest_.size();
    return count;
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

}  // namespace gitmem::daemon::wire
