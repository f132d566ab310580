#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <vector>

/// Small operations on lists that C++20 lacks.
namespace gitmem::inline base {

/// `std::ranges::contains`, which C++20 lacks. Text is searched by the overload in `text.hpp`.
template <std::ranges::forward_range List, class Wanted, class Key = std::identity>
  requires(!std::convertible_to<const List&, std::string_view>)
bool contains(const List& list, const Wanted& wanted, Key key = {}) {
  return std::ranges::find(list, wanted, key) != std::ranges::end(list);
}

template <class Item>
void append_all(std::vector<Item>& list, std::type_identity_t<std::vector<Item>> more) {
  std::ranges::move(more, std::back_inserter(list));
}

template <class List>
void keep_first(List& list, std::size_t most) {
  list.resize(std::min(list.size(), most));
}

}  // namespace gitmem::inline base
