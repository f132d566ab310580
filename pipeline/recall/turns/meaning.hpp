#pragma once

#include "pipeline/recall/meaning.hpp"
#include "pipeline/recall/turns/ranking.hpp"

/// Finds what people typed by its meaning.
namespace gitmem::recall::inline turns {

/// The turn as a whole, and then each of its sentences if it has several: what somebody looks for
/// is often a remark in a message about something else.
strings embedded_texts(const storage::turn_text& said);

/// In a chat between people, a speaker's name would bring a query near to every greeting.
std::string without_speakers(std::string_view query, const workspace& where);

/// The nearest first.
std::vector<near_turn> nearest_turns(const text_vector& query, turn_indexes stores,
                                     const session_filter& wanted, const workspace& where);

}  // namespace gitmem::recall::inline turns
