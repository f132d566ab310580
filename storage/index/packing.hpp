#pragma once

#include <optional>
#include <variant>

#include "messages/model/fact.hpp"
#include "messages/model/note.hpp"

/// Facts and notes as the bytes that the index stores.
namespace gitmem::storage::inline index {

/// What the index ranks together.
using entry = std::variant<fact, note>;

/// The index's own binary form. Unlike a fact's line it keeps every field, and reads back in a
/// microsecond. It never leaves the machine, and a change needs a new `schema::version`.
std::string pack(const entry& item);
std::optional<entry> unpack_entry(std::string_view packed);

}  // namespace gitmem::storage::inline index
