#pragma once

#include <vector>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

namespace gitmem::storage::inline os {

/// Waits until those of these files that exist are on disk. That costs little more than one would.
result<void> sync_files(const std::vector<fs::path>& paths);

}  // namespace gitmem::storage::inline os
