#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

/// The spellings of enums, from a value to its name and back.
namespace gitmem::inline base {

/// An enum gets its spellings from a `names_of` overload beside it, in the enumerators' order.
template <class Enum>
concept named_enum = requires(Enum value) { names_of(value); };

template <class... Text>
constexpr auto names(Text... spellings) {
  return std::array{std::string_view{spellings}...};
}

template <named_enum Enum>
constexpr std::string_view name(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <named_enum Enum>
constexpr std::optional<Enum> from_name(std::string_view spelling) {
  constexpr auto spellings = names_of(Enum{});
  for (std::size_t n = 0; n < spellings.size(); ++n)
    if (spellings[n] == spelling)
      return static_cast<Enum>(n);
  return std::nullopt;
}

template <named_enum Enum>
constexpr auto all_of() {
  std::array<Enum, names_of(Enum{}).size()> values{};
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] = static_cast<Enum>(n);
  return values;
}

/// A visitor made of lambdas.
template <class... Cases>
struct overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace gitmem::inline base
