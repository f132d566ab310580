#pragma once

#include "frontends/tui/terminal.hpp"

/// Edits one line of text.
namespace gitmem::tui {

/// One line of typing, with the usual keys.
class line_editor {
 public:
  line_editor() = default;
  explicit line_editor(std::string text) : before_{std::move(text)} {}

  /// Returns whether the key was one of its own.
  bool take(const keystroke& pressed);

  std::string text() const { return before_ + after_; }
  /// With its cursor, scrolled so that the cursor lies within `width`.
  line shown(std::size_t width) const;

 private:
  std::string before_;  ///< Left of the cursor.
  std::string after_;
};

}  // namespace gitmem::tui
