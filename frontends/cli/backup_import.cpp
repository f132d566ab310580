#include "frontends/cli/backup_import.hpp"

#include "messages/requests/store.hpp"

namespace gitmem::cli {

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
  GITMEM_TRY(const auto report, here.submit(import_backup_request{request}));
  here.failed = report.is_incomplete;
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
