#pragma once

#include "messages/base/text.hpp"

namespace gitmem::config {

/// How the project's own commits and files are read. `config/keys.cpp` explains each field.
struct git_settings {
  bool auto_hook = false;
  bool ingest_on_commit = true;
  int max_diff_size = 4000;
  bool skip_merge_commits = true;
  strings exclude_patterns;
  strings noise_keywords;
  strings file_extensions;
  strings src_dirs;
  strings extra_repos;  ///< Each is `PATH` or `NAME=PATH`.
};

}  // namespace gitmem::config
