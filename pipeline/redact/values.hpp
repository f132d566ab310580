#pragma once

#include <string_view>

#include "messages/base/names.hpp"

/// Tells a secret from the placeholders, code and identifiers that stand in the same places.
namespace gitmem::redact {

/// What a match must be to count as a secret.
enum class value_check {
  always,    ///< Its shape says enough.
  literal,   ///< Anything but a placeholder.
  random,    ///< A literal that mixes letters and digits, as words do not.
  unusual,   ///< A literal that is random, has signs in it, or is a chain of words.
  word,      ///< A literal that is no remark on a password, as "wrong" or "hashed" are.
  assigned,  ///< As `assigned_secret` decides.
};
constexpr auto names_of(value_check) {
  return names("always", "literal", "random", "unusual", "word", "assigned");
}

/// For all checks but `assigned`.
bool passes(value_check check, std::string_view value);

std::string_view unquoted(std::string_view value);
/// `<TOKEN>`, `${TOKEN}`, `your_key_here`, `***` and the like.
bool is_placeholder(std::string_view value);
bool is_random_literal(std::string_view value);

/// `name`, `joint` and `value` are adjacent parts of one text, such as `password`, `": ` and `"x"`.
struct assignment {
  std::string_view name;
  std::string_view joint;
  std::string_view value;
  std::string_view rest;  ///< All that follows.
};
/// The part of the value that is a secret; empty if none is.
std::string_view assigned_secret(assignment found);

/// Whether text has any of what most secrets show: an assignment, the word "password", or a long
/// word with a digit in it. It takes no time, whereas a rule takes a hook up to a millisecond to
/// compile.
bool may_hold_a_secret(std::string_view text);

/// Shannon entropy in bits a character.
double entropy(std::string_view text);
/// Whether a run of base64 characters, after `before`, looks drawn at random rather than like a
/// path, a long name, a digest or a well-known kind of id.
bool looks_generated(std::string_view before, std::string_view run);

}  // namespace gitmem::redact
