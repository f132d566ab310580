#pragma once

#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/requests/store.hpp"

/// The parts of restoring a whole home that are not the restoring of one repo.
namespace gitmem::edit::backup {

struct home_contents {
  std::vector<fs::path> repos;  ///< Relative to the backup, as they are to the home.
  intake_report left_out;       ///< Names the repos whose export has not ended.
};

/// Nothing if the folder is another kind of export.
std::optional<home_contents> read_home_backup(const fs::path& folder);

/// Adds the report of one repo to that of the home.
void add_repo(intake_report& total, const intake_report& repo, const fs::path& place, bool dry_run);

/// What the person should know once the repos and the settings are restored.
intake_report closing_remarks(const config::home& backup, const config::home& home,
                              bool has_its_settings);

}  // namespace gitmem::edit::backup
