#pragma once

#include <chrono>

#include "storage/os/files.hpp"

/// Locks between processes.
namespace gitmem::storage::inline os {

/// Takes the exclusive OS lock on a file, which lasts as long as the descriptor and dies with its
/// process. Fails with `timeout` once `patience` is used up.
result<descriptor> lock_file(const fs::path& path,
                             std::chrono::milliseconds patience = std::chrono::minutes{2});

}  // namespace gitmem::storage::inline os
