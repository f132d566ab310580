#pragma once

#include "messages/model/session.hpp"
#include "storage/index/reader.hpp"

/// A turn's row number, which carries all that ranking needs to know of the turn.
namespace gitmem::storage::inline turns {

struct turn_address {
  std::int64_t session = 0;  ///< The session's number in the index.
  std::size_t event = 0;
  event_role role = event_role::user;
  bool is_question = false;
};

/// Rows are in the order of sessions and then of events. `schema::length_of` reads the length.
row_id turn_row(const turn_address& turn, std::size_t length);
turn_address address_of(row_id turn);
/// The lowest number that a turn of this event can have.
row_id first_row(std::int64_t session, std::size_t event = 0);

/// The words by which an event is found.
std::string searched_text_of(const event& item);
/// Whether the text has these terms in a row.
bool has_phrase(std::string_view text, const strings& terms);
/// The extra term of a turn that opens with `Name: `, as those of a chat between people do.
std::string speaker_term(std::string_view name_term);

}  // namespace gitmem::storage::inline turns
