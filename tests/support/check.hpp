#pragma once

#include <ostream>

#include <doctest/doctest.h>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

namespace gitmem::test {

/// The value of a result; an error ends the test with its message.
template <class T>
T must(result<T> outcome) {
  if (!outcome)
    FAIL(outcome.error().message);
  if constexpr (!std::is_void_v<T>)
    return std::move(*outcome);
}

/// `CHECK(text == has{"part"})` shows the text when it fails.
struct has {
  std::string part;

  friend bool operator==(std::string_view text, const has& wanted) {
    return contains(text, wanted.part);
  }
  friend std::ostream& operator<<(std::ostream& out, const has& wanted) {
    return out << "has{" << wanted.part << '}';
  }
};

}  // namespace gitmem::test
