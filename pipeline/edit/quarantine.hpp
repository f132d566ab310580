#pragma once

#include <variant>
#include <vector>

#include "storage/index/memory.hpp"

namespace gitmem::edit {

/// A transcript that could not be redacted, and so lies unredacted under `local/quarantine/`.
struct held_session {
  std::string tool;
};

/// A fact, note or session in quarantine.
struct held_item {
  std::string id;
  std::string reason;
  timestamp time;
  std::variant<fact, note, held_session> content;

  std::string_view kind() const;
  /// One line to know it by. It may be hostile text, which is for a person's eyes only.
  std::string title() const;
};

/// The oldest first.
result<std::vector<held_item>> list_quarantine(const storage::memory& memory,
                                               const workspace& where);
/// By its id, or a part that only its id has.
result<held_item> find_held(std::string_view id, const std::vector<held_item>& items);
/// Its whole text. Only a person may ask.
result<std::string> open_held(const held_item& item, const workspace& where);

}  // namespace gitmem::edit
