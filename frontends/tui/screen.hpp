#pragma once

#include <set>

#include "frontends/tui/line_editor.hpp"
#include "frontends/tui/pages.hpp"

/// Lays out the terminal interface.
namespace gitmem::tui {

enum class focus { list, search, edit, reader, help };

/// All that is on the screen.
struct screen_state {
  std::string project;
  tab shown = tab::facts;
  focus mode = focus::list;
  std::size_t waiting = 0;  ///< In the inbox.
  line_editor search;
  line_editor editor;
  listing list;
  lines pipeline;
  std::size_t chosen = 0;
  bool has_cursor = true;  ///< Not after the chosen row has gone and left no neighbour.
  std::set<std::string> marked;
  std::size_t first_shown = 0;
  document detail;  ///< In the reader.
  std::string editing = "Edit";
  std::size_t scrolled = 0;  ///< Rows of the reader.
  span message;

  const list_entry* entry() const {
    return has_cursor && chosen < list.entries.size() ? &list.entries[chosen] : nullptr;
  }
};

/// The rows of a screen of this size. Scrolls the state as far as needed.
lines compose(screen_state& state, extent size);

}  // namespace gitmem::tui
