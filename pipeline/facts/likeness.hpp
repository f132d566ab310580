#pragma once

#include "messages/model/fact.hpp"

namespace gitmem::facts {

/// What a statement asks for, whatever its spelling, word order and filling.
class stance {
 public:
  explicit stance(const fact& item);

  /// Equal for statements that are alike. Empty if the text says nothing.
  std::string key() const;
  bool contradicts(const stance& other) const;
  /// Whether one bans what the other asks for, or they differ in one choice, as `yarn` and `npm`.
  bool is_opposite_of(const stance& other) const;
  /// Words that a contradiction may have and this statement has not, such as `yarn` for `pnpm`.
  strings rival_words() const;

 private:
  bool forbids_what(const stance& other) const;

  // Sorted terms.
  strings wanted_;
  strings denied_;
  strings second_;  ///< As "spaces" in "prefer tabs over spaces".
  std::string subject_;
  std::string value_;
};

/// The text without "in this repo" and the like.
std::string for_every_project(std::string_view text);

bool is_rule(const fact& item);

}  // namespace gitmem::facts
