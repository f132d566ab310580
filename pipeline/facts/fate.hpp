#pragma once

#include "storage/index/memory.hpp"

namespace gitmem::facts {

/// As `memory.find`. For a fact that was removed, or is another project's, the error says so, and
/// how to get at it.
result<fact> find_or_tell_fate(std::string_view id_part, const storage::memory& memory,
                               const workspace& where);

}  // namespace gitmem::facts
