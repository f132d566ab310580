#pragma once

#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/document.hpp"
#include "storage/index/sqlite.hpp"

/// Reads the SQLite databases in which some agents keep their sessions.
namespace gitmem::capture {

bool is_database(const fs::path& file);

/// In place, since a copy would miss what is still in the write-ahead log, and would hold the
/// login tokens that other tables keep.
result<storage::database> open_database(const fs::path& file);

bool has_table(const storage::database& source, std::string_view table);
bool has_column(const storage::database& source, std::string_view table, std::string_view column);

/// Each row is one column of JSON.
result<void> for_each_row(storage::database::rows rows, const storage::database& source,
                          const std::function<void(node)>& visit);

}  // namespace gitmem::capture
