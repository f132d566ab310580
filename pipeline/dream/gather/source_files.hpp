#pragma once

#include <vector>

#include "pipeline/dream/gather/watermarks.hpp"

/// Reads the files, beside sessions, that a dream learns from.
namespace gitmem::dream::gather {

/// A file outside the store's own sessions that is new or has changed.
struct source_file {
  std::string path;  ///< Relative to the root that it was found under.
  std::string content;
  timestamp modified;
};

/// Reads those of the files that are news to the watermarks. Missing ones are no error.
result<std::vector<source_file>> read_changed(const fs::path& root, const strings& paths,
                                              watermarks& marks);

/// The files at any depth of `root/folder` that end in `suffix`, relative to `root`.
strings files_under(const fs::path& root, std::string_view folder, std::string_view suffix);

}  // namespace gitmem::dream::gather
