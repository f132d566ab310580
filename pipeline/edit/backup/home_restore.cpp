#include "pipeline/edit/backup/home_restore.hpp"

#include "storage/repo/bundle.hpp"
#include "storage/repo/home_backup.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::edit::backup {

std::optional<home_contents> read_home_backup(const fs::path& folder) {
  if (!storage::is_home_backup(folder))
    return std::nullopt;
  home_contents found;
  for (const auto& bundle : storage::repos_in(config::home{folder}))
    if (auto place = bundle.root.lexically_relative(folder);
        storage::holds_no_backup_yet(bundle.root))
      found.left_out.remarks.push_back(
          format("{} is left out: its export has not ended.", place.string()));
    else
      found.repos.push_back(std::move(place));
  found.left_out.is_incomplete = !found.left_out.remarks.empty();
  return found;
}

void add_repo(intake_report& total, const intake_report& repo, const fs::path& place,
              bool dry_run) {
  total.files_found += repo.files_found;
  for (const auto& path : repo.changed)
    total.changed.push_back(place / path);
  if (repo.force_required && dry_run)
    total.remarks.push_back(format("The backup would replace the memory in {}.", place.string()));
  total.force_required = total.force_required || repo.force_required;
  append_all(total.remarks, repo.remarks);
}

intake_report closing_remarks(const config::home& backup, const config::home& home,
                              bool has_its_settings) {
  intake_report report{.is_incomplete = storage::is_unfinished_backup(backup.root)};
  if (report.is_incomplete)
    report.remarks.emplace_back(
        "The export of this backup has not ended, so it may lack projects.");
  if (!has_its_settings)
    report.remarks.push_back(format("Your settings stay as they are; the backup's are in {}.",
                                    backup.config_file().string()));
  if (!storage::has_origin(home.user_repo()))
    report.remarks.emplace_back(
        "A backup holds no remotes. If you had any, 'gitmem join URL' connects them again.");
  return report;
}

}  // namespace gitmem::edit::backup
