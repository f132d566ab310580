#pragma once

#include <vector>

#include "messages/model/fact.hpp"
#include "pipeline/shell/command.hpp"

/// What can be read off a fact's text alone, for those that a person wrote and no dream has parsed.
namespace gitmem::facts {

/// The terms that carry a sentence's meaning, sorted.
struct gist {
  strings terms;
  strings denied;  ///< Those of them that stand after a "never", "not" or the like.

  explicit gist(std::string_view text);

  /// Whether it adds nothing to the other.
  bool restates(const gist& other) const;
  /// Whether it is the same sentence, negated.
  bool negates(const gist& other) const;
};

/// Whether the text forbids the command, asks for it in another form, or is about its program.
bool speaks_of(std::string_view text, const shell::command& run);

/// The words for what a command does, such as `branch` for `git switch -c`.
std::string_view activity_of(const shell::command& run);
/// Whether the text is a rule about that activity, which the command does not visibly follow.
bool governs(const fact& item, const shell::command& run);

/// The commands, flags, paths and names that an agent would type if it followed the fact.
strings signs_of_use(const fact& item);

}  // namespace gitmem::facts
