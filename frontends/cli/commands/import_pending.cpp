#include "config/checkout.hpp"
#include "config/limits.hpp"
#include "config/locator.hpp"
#include "config/projects.hpp"
#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/note_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "messages/base/id.hpp"
#include "pipeline/notes/fields.hpp"
#include "pipeline/notes/pending.hpp"
#include "storage/os/files.hpp"
#include "storage/state/pending_files.hpp"

namespace gitmem::cli {
namespace {

class import_pending_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--path", paths_, "Look in and under this folder; may be repeated");
    flags.value("--days", days_, "Only records written in the last so many days");
    flags.flag("--dry-run", dry_run_, "Show what would be imported, and change nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto roots,
               paths_.empty() ? storage::usual_pending_roots(where) : given_roots());
    auto files = storage::find_pending(roots);
    std::erase_if(files, [&](const fs::path& file) { return is_too_old(file, where.now); });
    if (!files.empty() && !dry_run_)
      GITMEM_CHECK(here.submit(init_request{}));
    std::vector<pending_outcome> outcomes;
    for (const auto& file : files) {
      const auto& report = outcomes.emplace_back(pending_outcome{file, take(file, here)}).report;
      if (!report && report.error().code == errc::cancelled)
        return fail(report.error());
      if (!report)
        here.out.note(format("{} stays: {}", file.string(), report.error().message));
      here.failed = here.failed || !report;
    }
    show(outcomes, here);
    return {};
  }

 private:
  result<std::vector<fs::path>> given_roots() const {
    for (const auto& path : paths_)
      if (!storage::is_folder(path) && !storage::stamp_of(path))
        return fail(errc::not_found, "--path names {}, which does not exist", path);
    return std::vector<fs::path>{paths_.begin(), paths_.end()};
  }

  bool is_too_old(const fs::path& file, timestamp now) const {
    const auto modified = storage::stamp_of(file).value_or(file_stamp{}).modified();
    return days_ && days_between(modified, now) > static_cast<double>(*days_);
  }

  /// The closed project that it lies in; else the project that it names, if there is one; else the
  /// checkout that it lies in; else a project of that name, or its folder.
  static result<fs::path> folder_for(const notes::pending_record& record, const fs::path& file,
                                     context& here) {
    const auto parent = file.parent_path();
    const auto around =
        parent.filename().native().ends_with("_pending") ? parent.parent_path() : parent;
    if (config::locator sites{here.env}; sites.is_closed(sites.at(around)))
      return around;
    if (auto named = config::find_project_folder(record.project, here.env, around))
      return named;
    const bool is_documents = around == fs::path{here.env["HOME"]} / "Documents";
    const auto& name = record.project.empty() && is_documents ? record.skill : record.project;
    if (name.empty() || !config::find_checkout(around, here.env["HOME"]).top.empty())
      return around;
    return folder_for_name(name, here);
  }

  result<note_report> take(const fs::path& file, context& here) const {
    GITMEM_TRY(const auto content, storage::read_file(file, limits::note_record));
    GITMEM_TRY(const auto record, notes::decode_pending(content));
    GITMEM_TRY(const auto folder, folder_for(record, file, here));
    GITMEM_TRY(auto report,
               here.submit(pending_request{sha256_hex(content), record.content, dry_run_}, folder));
    if (dry_run_)
      return report;
    GITMEM_CHECK(follow_up(report, folder, here));
    GITMEM_CHECK(storage::archive_pending(file));
    return report;
  }

  void show(const std::vector<pending_outcome>& outcomes, const context& here) const {
    std::size_t errors = 0;
    std::size_t skipped = 0;
    for (const auto& [file, report] : outcomes) {
      errors += report ? 0U : 1U;
      skipped += report && report->verdict == note_verdict::skipped ? 1U : 0U;
      if (report && !here.wants_json)
        here.out.cells({{name(report->verdict), style::cyan},
                        file.string() + ':',
                        {report->explanation, style::dim}});
    }
    const auto imported = outcomes.size() - errors - skipped;
    if (here.wants_json)
      here.out.print(encoded(pending_import_view{outcomes, imported, skipped, errors, dry_run_}));
    else
      here.out.line(format("{} {} of {}; {} skipped, {} failed.",
                           dry_run_ ? "Would import" : "Imported", imported,
                           counted(outcomes.size(), "pending record"), skipped, errors));
  }

  strings paths_;
  std::optional<std::size_t> days_;
  bool dry_run_ = false;
};

}  // namespace

void add_import_pending_commands(command_table& table) {
  table.add<import_pending_command>({"import-pending", command_group::capture,
                                     "Take in what sandboxed agents left in projects",
                                     "gitmem import-pending --days 7 --dry-run"});
}

}  // namespace gitmem::cli
