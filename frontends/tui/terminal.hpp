#pragma once

#include <memory>
#include <optional>

#include "frontends/tui/text.hpp"
#include "messages/base/error.hpp"

/// Reads keys and draws lines, by way of curses.
namespace gitmem::tui {

enum class key {
  none,  ///< Time has passed, or the size has changed.
  text,
  pasted,  ///< Text that must never act as a command.
  enter,
  escape,
  tab,
  back_tab,
  up,
  down,
  left,
  right,
  page_up,
  page_down,
  home,
  end,
  backspace,
  erase,
  erase_word,
  erase_line,
  closed,  ///< Ctrl-C, SIGTERM, or the terminal has gone.
};

struct keystroke {
  key which = key::none;
  std::string text;  ///< One character.
};

struct extent {
  std::size_t columns = 0;
  std::size_t rows = 0;
};

/// The whole screen, while it lives. The terminal is restored however the process ends, short of
/// SIGKILL.
class terminal {
 public:
  static result<std::unique_ptr<terminal>> open();

  terminal() = default;
  terminal(const terminal&) = delete;
  terminal& operator=(const terminal&) = delete;
  virtual ~terminal() = default;

  virtual extent size() const = 0;
  /// Each row must have been `fitted`.
  virtual void draw(const lines& rows) = 0;
  /// Waits a fraction of a second at most.
  virtual keystroke read() = 0;
};

}  // namespace gitmem::tui
