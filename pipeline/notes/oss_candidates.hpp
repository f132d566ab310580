#pragma once

#include "messages/base/error.hpp"
#include "messages/requests/notes.hpp"

namespace gitmem::notes {

/// Fields that it does not know are kept for the note's front matter.
result<oss_candidate> decode_candidate(std::string_view json_text);

}  // namespace gitmem::notes
