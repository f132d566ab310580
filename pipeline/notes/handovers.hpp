#pragma once

#include <vector>

#include "messages/base/error.hpp"
#include "messages/model/session.hpp"

namespace gitmem::notes {

/// Holds one file a day, with each of that day's handovers.
inline constexpr auto handover_archive = "local/handovers";

/// Text that already starts as a handover does is kept as it is.
std::string encode_handover(std::string_view text, timestamp when);

/// One event for each handover in the text. `undated` stands in for a title without a time.
std::vector<event> parse_handovers(std::string_view markdown, timestamp undated);

}  // namespace gitmem::notes
