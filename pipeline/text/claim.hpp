#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

namespace gitmem::text {

/// Only values of one shape can stand in for each other. The most telling come first.
enum class value_shape { host, path, duration, size, number, date, name };
constexpr auto names_of(value_shape) {
  return names("host", "path", "duration", "size", "number", "date", "name");
}

struct concrete_value {
  value_shape shape = value_shape::name;
  std::string text;  ///< In lower case, with its unit.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Whether a word says nothing of a subject.
bool is_empty_word(std::string_view word);

/// The hosts, paths, quantities, dates and identifiers of a text, in order.
std::vector<concrete_value> values_in(std::string_view text);

/// The stems of the words that carry meaning, each once, in order.
strings terms_in(std::string_view text);
/// The terms of a piece of work, without those that say that it is open or why.
strings work_terms(std::string_view text);
std::size_t count_shared(const strings& some, const strings& others);

/// What a statement is about, and what it says of that.
struct claim {
  strings subject;     ///< Terms, in order.
  strings qualifiers;  ///< Those that say where it holds, such as `staging`.
  std::optional<concrete_value> value;
  strings former_values;  ///< As in "up from 50".
  strings denied;         ///< The terms under a negation.
  strings retired;        ///< The terms of what it gives up, as in "moved from Jest".
  bool announces_change = false;
  bool is_one_of_many = false;  ///< "The API uses Redis" leaves room for its using Postgres too.

  /// Equal for statements on one subject, whatever their word order. Empty if it has none.
  std::string subject_key() const;
  std::string value_key() const;
};

claim claim_of(std::string_view text);

/// "Staging is at A, live is B" as its two statements; any other text as it is.
strings statements_in(std::string_view text);

/// How surely `later`, which announces a change, replaces `earlier`. 0 if it does not.
double replacement_score(const claim& later, const claim& earlier);

}  // namespace gitmem::text
