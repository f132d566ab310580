#pragma once

#include <string>

#include "messages/base/error.hpp"
#include "pipeline/sync/versions.hpp"

/// Merges of the files that programs write, a record a line. None of them can conflict.
namespace gitmem::sync {

/// Every line that either side has, but for those that one of them removed; in order of time.
std::string merge_log(const versions<std::string>& logs);

/// The events that the sides share keep their numbers, which facts cite. The rest go by time.
std::string merge_session(const versions<std::string>& sessions);

/// A month's compressed sessions, each in its longest version.
result<std::string> merge_archive(const versions<std::string>& archives);
std::string merge_archive_index(const versions<std::string>& indexes);

}  // namespace gitmem::sync
