#pragma once

#include "storage/index/reader.hpp"

/// The home's small index of what may pass between projects. It has the shape of a repo's, with
/// each project as one file. It only finds candidates: the project itself has the last word.
namespace gitmem::storage::inline index {

inline repo_ref cross_project_index(const config::home& home) {
  return {home.state() / "crossing"};
}

struct cross_project_rules {
  /// Those of the projects that share with others.
  result<strings> (*sharing_projects)(strings slugs, const config::home& home);
  /// What one project shares.
  std::vector<entry> (*shared_entries)(const index_reader& project);
};

}  // namespace gitmem::storage::inline index
