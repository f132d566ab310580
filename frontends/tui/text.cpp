#include "frontends/tui/text.hpp"

#include <algorithm>
#include <cwchar>

#include <utf8proc.h>

#include "messages/base/text.hpp"

namespace gitmem::tui {
namespace {

struct glyph {
  std::string_view bytes;
  utf8proc_int32_t code = 0;

  /// Negative if it cannot be printed. By the C library, since that is what ncurses goes by.
  int cells() const { return ::wcwidth(static_cast<wchar_t>(code)); }
};

/// Of valid UTF-8 that is not empty.
glyph first_glyph(std::string_view text) {
  glyph first;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &first.code);
  first.bytes = text.substr(0, static_cast<std::size_t>(std::max<utf8proc_ssize_t>(size, 1)));
  return first;
}

bool reorders_text(utf8proc_int32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/// The longest start that fits.
std::string_view head_cells(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size();) {
    const auto next = first_glyph(text.substr(end));
    used += static_cast<std::size_t>(std::max(next.cells(), 0));
    if (used > width)
      break;
    end += next.bytes.size();
  }
  return text.substr(0, end);
}

}  // namespace

std::string harmless(std::string_view text) {
  const auto valid = valid_utf8(text);
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto next = first_glyph(rest);
    rest.remove_prefix(next.bytes.size());
    if (contains("\t\n\r", next.bytes))
      shown += ' ';
    else if (next.code == 0x1B)
      shown += "␛";
    else
      shown += next.code == 0 || next.cells() < 0 || reorders_text(next.code) ? "�" : next.bytes;
  }
  return shown;
}

std::size_t width_of(std::string_view harmless_text) {
  std::size_t width = 0;
  while (!harmless_text.empty()) {
    const auto next = first_glyph(harmless_text);
    width += static_cast<std::size_t>(std::max(next.cells(), 0));
    harmless_text.remove_prefix(next.bytes.size());
  }
  return width;
}

std::size_t width_of(const line& parts) {
  std::size_t width = 0;
  for (const auto& part : parts)
    width += width_of(harmless(part.text));
  return width;
}

line fitted(const line& parts, std::size_t width) {
  const bool is_cut = width > 0 && width_of(parts) > width;
  auto room = width - (is_cut ? 1 : 0);
  line shown;
  for (const auto& part : parts) {
    const auto text = harmless(part.text);
    const auto head = head_cells(text, room);
    shown.push_back({std::string{head}, part.look, part.inverted});
    room -= width_of(head);
    if (head.size() < text.size())
      break;
  }
  shown.push_back({(is_cut ? "…" : "") + std::string(room, ' ')});
  return shown;
}

lines wrapped(const span& lead, const span& body, std::size_t width) {
  constexpr std::size_t widest_glyph = 2;
  const auto indent = width_of(line{lead});
  const auto room = std::max(width, indent + widest_glyph) - indent;
  lines rows;
  for (const auto paragraph : lines_of(body.text)) {
    const auto text = harmless(paragraph);
    std::string_view rest = text;
    do {
      auto head = head_cells(rest, room);
      if (const auto space = head.rfind(' '); head.size() < rest.size() &&
                                              rest[head.size()] != ' ' &&
                                              space != std::string::npos && space > 0)
        head = head.substr(0, space);
      rows.push_back(
          {rows.empty() ? lead : span{std::string(indent, ' ')}, {std::string{head}, body.look}});
      rest = trim(rest.substr(head.size()), " ");
    } while (!rest.empty());
  }
  return rows;
}

}  // namespace gitmem::tui
