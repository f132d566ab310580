#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/model/repo.hpp"

/// Requests that set up a home, a project, a setting or an index.
namespace gitmem::inline requests {

/// A checkout, and the name under which its memory is kept.
struct project_ref {
  std::string slug;
  fs::path checkout;  ///< The top of the asking checkout, which may be a worktree.
};

struct home_report {
  fs::path path;
};

/// Creates the home and its user repo.
struct init_request {
  using report = home_report;

  std::string owner;
  std::string mode;
};

/// Creates a project's repo and writes its marker.
struct init_project_request {
  using report = home_report;

  std::string slug;
  bool take_free_slug = false;  ///< Take `<slug>-2` if the natural slug belongs to another project.
};

struct configure_request {
  using report = home_report;

  std::string key;
  std::optional<std::string> value;  ///< Without one, the key goes back to its default.
  std::string project;
};

struct index_report {
  project_ref project;
  std::size_t files_read = 0;
  std::vector<unreadable> problems;
};

/// Brings the indexes of the project and the user up to their files. Creates no project.
struct index_request {
  using report = index_report;

  bool from_scratch = false;
  bool with_episodes = false;

  bool operator==(const index_request&) const = default;
  bool starts_project() const { return false; }
};

}  // namespace gitmem::inline requests
