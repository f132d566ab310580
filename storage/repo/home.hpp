#pragma once

#include "config/registry.hpp"
#include "config/workspace.hpp"
#include "messages/requests/job.hpp"
#include "storage/os/files.hpp"

/// The files of the home that belong to no repo: its settings and the registry of projects.
namespace gitmem::storage::inline repo {

/// Creates the home, for its owner alone, unless it exists.
result<void> create_home(const config::home& home);
/// Creates it too. Whoever changes the settings or the registry holds this.
result<descriptor> lock_home(const config::home& home);

/// Registers a project of which this machine has no checkout yet, so that one finds it by its
/// remote.
result<void> expect_project(const config::home& home, const config::registration& project);

/// The workspace of a job, after the changes that the job asks of the home. A job that may write to
/// its project registers that first: a new one gets a free slug, and nothing appears in its folder.
result<workspace> prepare_home(const job& work);

}  // namespace gitmem::storage::inline repo
