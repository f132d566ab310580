#pragma once

#include "pipeline/code_history/policy.hpp"
#include "storage/code_index/history_index.hpp"
#include "storage/code_index/project_git.hpp"

/// The repositories that a project's history comes from, and how they are read.
namespace gitmem::code_history {

struct source {
  std::string name;  ///< Empty for the project's own.
  fs::path folder;
};

/// The project's own, and then those of `git.extra_repos`.
std::vector<source> sources_of(const policy& rules, const workspace& where);
result<storage::project_git> open_source(std::string_view name, const policy& rules,
                                         const workspace& where);

/// In the same order: redacted, classified and filtered.
result<std::vector<project_commit>> read_commits(const strings& hashes, std::string_view repo,
                                                 const storage::project_git& git,
                                                 const policy& rules);

/// The tracked files that the settings take in, or that are code or documents.
result<std::vector<storage::tracked_file>> covered_files(const storage::project_git& git,
                                                         const policy& rules);
/// One that a sparse checkout lacks is known by its name alone.
project_file describe_file(const fs::path& checkout, const std::string& path, const policy& rules);
/// Its own words or, if it has none, "Invoice pdf: defines render, page_size".
std::string purpose_of(const project_file& file);

}  // namespace gitmem::code_history
