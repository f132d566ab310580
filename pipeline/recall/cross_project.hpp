#pragma once

#include "storage/index/reader.hpp"

/// What passes from one project to another.
namespace gitmem::recall {

/// Empty for the user's repo.
std::string slug_of(const repo_ref& repo);

/// Whether it is kept out of git, and so also out of other projects.
bool is_private(const storage::entry& item);

/// Whether a project with these settings is sealed or switched off.
bool keeps_to_itself(const config::settings& settings);

/// The same moment and asker, with another project's slug and settings, and without its checkout.
result<workspace> workspace_of(const std::string& slug, const workspace& where);

/// Those of the projects that give to others. One whose settings cannot be read does not.
result<strings> open_to_others(strings slugs, const config::home& home);

/// The user's repo and those of these projects, without other projects that keep to themselves.
result<std::vector<repo_ref>> repos_to_search(const strings& slugs, const workspace& where);
/// Their indexes.
result<std::vector<storage::index_reader>> open_projects(const strings& slugs,
                                                         const workspace& where);

}  // namespace gitmem::recall
