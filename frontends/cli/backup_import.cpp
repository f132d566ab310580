#include "frontends/cli/backup_import.hpp"

#include "messages/requests/store.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/repo/home_backup.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::cli {
namespace {

/// Sends the request for each repo of the backup, and adds up the reports.
result<intake_report> restore_repos(context& here, const intake_request& request) {
  intake_report total;
  for (const auto& bundle : storage::repos_in(config::home{request.folder})) {
    const auto place = bundle.root.lexically_relative(request.folder);
    if (storage::holds_no_backup_yet(bundle.root)) {
      total.remarks.push_back(format("{} is left out: its export has not ended.", place.string()));
      here.failed = true;
      continue;
    }
    auto one = request;
    one.folder = bundle.root;
    GITMEM_TRY(const auto report, here.submit(one, here.home().root / place));
    total.files_found += report.files_found;
    for (const auto& path : report.changed)
      total.changed.push_back(place / path);
    if (report.force_required && request.dry_run)
      total.remarks.push_back(format("The backup would replace the memory in {}.", place.string()));
    total.force_required = total.force_required || report.force_required;
    append_all(total.remarks, report.remarks);
  }
  return total;
}

/// Tries every repo first, so that one that is refused leaves all as they were.
result<intake_report> restore_home(context& here, const intake_request& request) {
  auto trial = request;
  trial.dry_run = true;
  GITMEM_TRY(const auto expected, restore_repos(here, trial));
  if (request.dry_run)
    return expected;
  if (expected.force_required && !request.force)
    return fail(errc::refused, "{} Export that first if you want to keep it, then add --force",
                join(expected.remarks, " "));
  GITMEM_TRY(auto report, restore_repos(here, request));
  const config::home backup{request.folder};
  GITMEM_TRY(const bool has_its_settings, storage::restore_settings(backup, here.home()));
  if (storage::is_unfinished_backup(request.folder)) {
    report.remarks.emplace_back(
        "The export of this backup has not ended, so it may lack projects.");
    here.failed = true;
  }
  if (!has_its_settings)
    report.remarks.push_back(format("Your settings stay as they are; the backup's are in {}.",
                                    backup.config_file().string()));
  if (!storage::has_origin(here.home().user_repo()))
    report.remarks.emplace_back(
        "A backup holds no remotes. If you had any, 'gitmem join URL' connects them again.");
  return report;
}

}  // namespace

void backup_import::declare(options& flags, options::handle adapter) {
  const auto full =
      flags.value("--full,FOLDER", full_, "Restore the backup in this folder").excludes(adapter);
  flags.value("--memories", memories_, "Take in this folder of one file a fact, with its edits")
      .excludes(adapter)
      .excludes(full);
  flags.flag("--force", force_, "Let --full replace the memory that is there");
}

result<void> backup_import::run(context& here, bool dry_run) const {
  if (!full_ && !memories_)
    return fail(errc::usage, "--force goes with --full");
  const intake_request request{full_ ? export_format::full : export_format::memories,
                               full_ ? *full_ : memories_.value(), force_, dry_run};
  const bool is_home = full_ && storage::is_home_backup(*full_);
  GITMEM_TRY(const auto report, is_home ? restore_home(here, request) : here.submit(request));
  for (const auto& remark : report.remarks)
    here.out.note(remark);
  if (!here.prints_json()) {
    here.out.line(format("Read {}, and {} {}.{}", counted(report.files_found, "file"),
                         dry_run ? "would make" : "made", counted(report.changed.size(), "change"),
                         dry_run && report.force_required ? " That needs --force." : ""));
    return {};
  }
  json::members members{{"source_dir", request.folder.string()},
                        {"files_found", report.files_found},
                        {"changed_files", report.changed},
                        {"forced", force_}};
  if (dry_run)
    members.insert(members.end(), {{"dry_run", true},
                                   {"force_required", report.force_required},
                                   {"changes_found", report.changed.size()}});
  here.out.print(json::object(members));
  return {};
}

}  // namespace gitmem::cli
