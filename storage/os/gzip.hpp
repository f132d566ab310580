#pragma once

#include <string>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// Writes and reads gzip.
namespace gitmem::storage::inline os {

/// One gzip member.
std::string gzip(std::string_view bytes);

/// Refuses content of more than `limit` bytes.
result<std::string> read_gzipped_or_plain(const fs::path& path, std::size_t limit);
/// The content of any number of members.
result<std::string> gunzip(std::string_view compressed);

}  // namespace gitmem::storage::inline os
