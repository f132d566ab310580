#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <initializer_list>
#include <memory>

/// A variant that is cheap to compile and to copy.
namespace gitmem::inline base {

/// The size of the list if none is true.
constexpr std::size_t first_true(std::initializer_list<bool> answers) {
  return static_cast<std::size_t>(std::ranges::find(answers, true) - answers.begin());
}

/// One value of a closed list of kinds, shared and immutable. Unlike `std::variant` it needs only
/// the kinds' names, so a file pays for just those that it uses.
template <class... Kinds>
class one_of {
 public:
  template <class Kind>
  static constexpr bool lists = (std::same_as<Kind, Kinds> || ...);

  /// Holds nothing until it is assigned to.
  one_of() = default;
  template <class Kind>
    requires lists<Kind>
  one_of(Kind value) : position_{position_of<Kind>}, held_{new Kind{std::move(value)}} {}

  template <class Kind>
    requires lists<Kind>
  const Kind* as() const {
    return position_ == position_of<Kind> ? static_cast<const Kind*>(held_.get()) : nullptr;
  }

  /// Does not compile unless the visitor takes every kind.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    constexpr std::array calls{&call<Kinds, Visitor>...};
    return calls.at(position_)(visitor, held_.get());
  }

  /// Calls `attempt.operator()<Kind>()` for each kind, until one call returns true.
  static bool any_kind(const auto& attempt) {
    return (attempt.template operator()<Kinds>() || ...);
  }

 private:
  template <class Kind>
  static constexpr std::size_t position_of = first_true({std::same_as<Kind, Kinds>...});

  template <class Kind, class Visitor>
  static auto call(const Visitor& visitor, const void* held) {
    return visitor(*static_cast<const Kind*>(held));
  }

  std::size_t position_ = sizeof...(Kinds);
  std::shared_ptr<const void> held_;
};

}  // namespace gitmem::inline base
