#pragma once

#include "config/paths.hpp"
#include "config/settings.hpp"
#include "messages/base/error.hpp"
#include "messages/base/time.hpp"
#include "messages/model/agent.hpp"
#include "messages/requests/home.hpp"

/// The home, project and settings that hold in a folder.
namespace gitmem {

/// Where, when and for whom a step works. Steps take clocks and paths from here alone.
struct workspace {
  config::home home;
  config::settings settings;
  /// The slug is empty while gitmem has not registered the project.
  project_ref project;
  fs::path cwd;
  environment env;
  origin asked_by = origin::person;
  timestamp now;
  std::string machine;
  std::string branch;  ///< Of the asking checkout; empty if it has none.

  bool has_project() const { return !project.slug.empty(); }
  repo_ref repo(repo_kind kind = repo_kind::project) const {
    return kind == repo_kind::user ? home.user_repo() : home.project_repo(project.slug);
  }
};

/// What to call a project, registered or not, in a queue or a log.
inline std::string project_label(const workspace& where) {
  return where.has_project() ? where.project.slug : where.project.checkout.filename().string();
}

namespace config {

/// The workspace of a directory, from its marker and the registry. Reads a few small files, writes
/// none and starts no process, so hooks can afford it.
result<workspace> find_workspace(const environment& env, const fs::path& cwd);
/// The same without refusing a repo of a newer format, so that `doctor` can describe it.
result<workspace> find_any_workspace(const environment& env, const fs::path& cwd);

}  // namespace config
}  // namespace gitmem
