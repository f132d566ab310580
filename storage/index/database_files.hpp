#pragma once

#include "messages/model/repo.hpp"

namespace gitmem::storage::inline index {

/// Deletes an SQLite file with its write-ahead log.
inline void delete_database(const fs::path& file) {
  std::error_code ignored;
  for (const auto* suffix : {"-wal", "-shm", ""})
    fs::remove(file.native() + suffix, ignored);
}

}  // namespace gitmem::storage::inline index
