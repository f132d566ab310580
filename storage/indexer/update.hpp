#pragma once

#include <optional>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"
#include "storage/index/cross_project.hpp"

/// Brings the indexes up to the files.
namespace gitmem::storage::inline indexer {

struct index_order {
  repo_ref repo;
  /// The files that a write has just changed. Without them, every file's stamp is compared.
  std::optional<strings> paths;
  bool from_scratch = false;
};

struct index_update {
  std::size_t files_read = 0;
  std::vector<unreadable> problems;  ///< All that the repo has now; only after a full comparison.
};

/// Brings the index up to the files, under a lock of its own. One that is missing, damaged or of
/// another version is rebuilt.
result<index_update> update_index(const index_order& order);

/// Follows the index of one project, and the coming, going and sealing of all.
result<void> update_cross_project_index(const repo_ref& changed, const cross_project_rules& rules);

}  // namespace gitmem::storage::inline indexer
