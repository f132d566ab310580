#pragma once

#include "storage/index/reader.hpp"

/// The home's small index of what may pass between projects. It has the shape of a repo's, with
/// each project as one file. It only finds candidates: the project itself has the last word.
namespace gitmem::storage::inline index {

inline repo_ref crossing_store(const config::home& home) {
  return {home.state() / "crossing"};
}

struct crossing_rules {
  /// Those of the projects that give to others.
  result<strings> (*givers)(strings slugs, const config::home& home);
  /// What one project gives.
  std::vector<entry> (*gifts)(const index_reader& project);
};

/// Follows the index of one project, and the coming, going and sealing of all. Engine only.
result<void> update_crossing(const repo_ref& changed, const crossing_rules& rules);

}  // namespace gitmem::storage::inline index
