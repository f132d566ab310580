#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Cuts text into the terms by which it is indexed and searched.
namespace gitmem::storage::inline index {

/// A piece of text as the index knows it: in lower case, without accents, and stemmed.
struct token {
  std::string_view term;  ///< Valid only during the visit.
  std::size_t begin = 0;  ///< In bytes.
  std::size_t end = 0;
  /// Another reading of bytes that other tokens cover, such as an identifier as a whole.
  bool overlaps = false;
};

/// Splits text into terms. An identifier gives its parts and then its whole; `C++` and `C#` stay
/// one term; scripts without spaces give each pair of characters, and each character as an overlap.
/// What this yields is stored, so a change needs a new `schema::version`.
void visit_tokens(std::string_view text, const std::function<void(const token&)>& visit);

/// The terms that do not overlap, in order.
std::vector<std::string> terms_of(std::string_view text);

}  // namespace gitmem::storage::inline index
