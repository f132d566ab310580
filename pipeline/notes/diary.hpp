#pragma once

#include "config/workspace.hpp"

namespace gitmem::notes {

/// Markdown with a section of bullets for each day. It is local, and no dream reads it.
inline constexpr auto diary_file = "local/diary.md";

struct diary_entry {
  std::string date;  ///< As its heading spells it.
  std::string text;
};

/// Empty if the project has none.
result<std::string> read_diary(const workspace& where);
/// The oldest first.
std::vector<diary_entry> diary_entries(std::string_view markdown);

}  // namespace gitmem::notes
