#include "frontends/tui/line_editor.hpp"

#include "messages/base/text.hpp"

namespace gitmem::tui {
namespace {

std::string take_first(std::string& text) {
  const auto size = text.size() - tail_bytes(text, text.size() - 1).size();
  auto first = text.substr(0, size);
  text.erase(0, size);
  return first;
}

std::string take_last(std::string& text) {
  const auto start = head_bytes(text, text.size() - 1).size();
  auto last = text.substr(start);
  text.resize(start);
  return last;
}

}  // namespace

bool line_editor::take(const keystroke& pressed) {
  switch (pressed.which) {
    case key::text:
    case key::pasted:
      before_ += pressed.text;
      return true;
    case key::left:
      after_.insert(0, take_last(before_));
      return true;
    case key::right:
      before_ += take_first(after_);
      return true;
    case key::home:
      after_.insert(0, std::exchange(before_, ""));
      return true;
    case key::end:
      before_ += std::exchange(after_, "");
      return true;
    case key::backspace:
      take_last(before_);
      return true;
    case key::erase:
      take_first(after_);
      return true;
    case key::erase_word:
      before_.resize(before_.rfind(' ', before_.find_last_not_of(' ')) + 1);
      return true;
    case key::erase_line:
      before_.clear();
      return true;
    default:
      return false;
  }
}

line line_editor::shown(std::size_t width) const {
  constexpr std::size_t room_for_the_cursor = 4;
  constexpr std::size_t most_bytes_a_cell = 8;
  auto left = harmless(tail_bytes(before_, width * most_bytes_a_cell));
  while (!left.empty() && width_of(left) + room_for_the_cursor > width)
    take_first(left);
  auto right = after_.empty() ? " " : after_;
  auto cursor = take_first(right);
  return {{std::move(left)}, {std::move(cursor), tone::plain, true}, {std::move(right)}};
}

}  // namespace gitmem::tui
