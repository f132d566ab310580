#pragma once

#include <vector>

#include "config/workspace.hpp"

/// Lists the home's projects, and finds one by its name.
namespace gitmem::config {

/// The projects that have a memory, by name. One that has no checkout on this machine has an empty
/// `checkout`.
std::vector<project_ref> list_projects(const home& where);
/// Only their slugs, which costs one listing of a folder.
strings list_slugs(const home& where);

/// The folder in which a command acts for the project: its checkout, or else its memory.
fs::path folder_of(const project_ref& project, const home& where);

/// The slug that a name stands for or, if no project has the name yet, will stand for. Reads no
/// settings, so that it serves to correct them.
result<std::string> find_slug(std::string_view name, const home& where);

/// The folder for `--project NAME`. A name is a slug in any letter case, or the name of one
/// project's folder; `.` and the name of the project around `cwd`, registered or not, give `cwd`.
/// An agent's shell is refused what a seal or an opt-out keeps from it.
result<fs::path> find_project_folder(std::string_view name, const environment& env,
                                     const fs::path& cwd);

}  // namespace gitmem::config
