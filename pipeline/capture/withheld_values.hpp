#pragma once

#include <set>

#include "messages/model/session.hpp"

/// Keeps a value that was withheld from a file of credentials out of the rest of the session.
namespace gitmem::capture {

/// Digests, so that they can be kept between two reads of a growing transcript.
using withheld_values = std::set<std::string>;

/// Notes the words of `before` that are gone in `after`, if they mix letters and digits. Any other
/// may be a plain word, which the session must still be able to say.
void note_withheld(std::string_view before, std::string_view after, withheld_values& values);

void withhold_again(event& item, const withheld_values& values);

}  // namespace gitmem::capture
