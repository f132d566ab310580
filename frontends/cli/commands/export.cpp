#include "config/access.hpp"
#include "config/checkout.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/permissions.hpp"
#include "frontends/common/store_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "messages/requests/store.hpp"
#include "pipeline/edit/backup/projection.hpp"
#include "pipeline/facts/relations.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/repo/home_backup.hpp"

namespace gitmem::cli {
namespace {

class export_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--out,--output,FOLDER", folder_, "The folder to write").required();
    const auto form = flags.value("--format", format_,
                                  "The whole repo with local files, or one file a shared fact");
    flags.flag("--all", all_, "Every project, your own facts and secrets, and the settings")
        .excludes(form);
  }

  result<void> run(context& here) override {
    const auto& folder = folder_.value();
    GITMEM_TRY(const auto known, read_for_export(here, all_));
    GITMEM_CHECK(storage::check_outside(folder, known.where.home.root));
    if (const auto top = config::find_checkout(fs::absolute(folder), here.env["HOME"]).top;
        format_ == export_format::full && !top.empty() &&
        !storage::is_ignored(fs::absolute(folder / "").string(), top, here.env))
      here.out.note(format("{} is inside the repository {}. Keep it out of your commits.",
                           folder.string(), top.string()));
    if (all_)
      return export_home(here, known.where, folder);
    if (!known.where.has_project() || !storage::is_folder(known.where.repo().root))
      return fail(errc::not_found,
                  "this project has no memory yet, so there is nothing to export; --all takes "
                  "every project");
    GITMEM_TRY(const auto paths, format_ == export_format::full
                                     ? write_backup(here, known.where.repo(), folder)
                                     : write_memories(folder, known.memory, known.where));
    if (here.prints_json())
      here.out.print(encoded(export_view{folder, paths.size()}));
    else
      here.out.line(format("Wrote {} to {}.{}", counted(paths.size(), "file"), folder.string(),
                           format_ == export_format::full ? " Private facts are among them." : ""));
    if (format_ == export_format::full && storage::repos_in(known.where.home).size() > 1)
      here.out.note(format("This is {} alone. --all adds your own facts and the other projects.",
                           known.where.project.slug));
    return {};
  }

 private:
  static result<void> export_home(context& here, const workspace& where, const fs::path& folder) {
    if (storage::repos_in(where.home).empty())
      return fail(errc::not_found, "there is no memory in {} to export", where.home.root.string());
    GITMEM_CHECK(catch_up_every_project(here));  // which finishes an interrupted write
    GITMEM_TRY(const auto written, storage::write_home_backup(where.home, folder));
    if (!written.kept.empty())
      here.out.note(
          format("The folder's last backup of {} may be of another memory, or of one that is gone. "
                 "It is now "
                 "in {}; delete that when you no longer need it.",
                 join(written.kept, ", "), written.earlier.string()));
    if (here.prints_json())
      here.out.print(encoded(export_view{folder, written.files, written.projects}));
    else
      here.out.line(
          format("Wrote {}, your own facts and the settings to {}. Private facts and secrets are "
                 "among them.\n"
                 "'gitmem import --full' restores that folder.",
                 counted(written.projects.size(), "project"), folder.string()));
    return {};
  }

  static result<strings> write_backup(const context& here, const repo_ref& repo,
                                      const fs::path& folder) {
    GITMEM_TRY(auto written, storage::write_bundle(repo, folder));
    if (written.earlier)
      here.out.note(format(
          "The folder's last backup does not say whose it is. It is now in {}; delete that when "
          "you no longer need it.",
          written.earlier->string()));
    return std::move(written.paths);
  }

  static result<strings> write_memories(const fs::path& folder, const storage::memory& memory,
                                        const workspace& where) {
    GITMEM_TRY(auto files, edit::backup::project_memories(folder, memory, where));
    const auto manifest = files.extract(edit::backup::projection_manifest);
    GITMEM_CHECK(storage::make_folders(folder));
    strings written;
    for (const auto& [path, content] : files) {
      // A link that somebody has left here is replaced, and not written through.
      if (std::error_code gone; !content || fs::is_symlink(folder / path, gone))
        fs::remove(folder / path, gone);
      if (!content)
        continue;
      if (!storage::stamp_of(folder / path))
        GITMEM_CHECK(storage::append_to_file(folder / path, *content));
      else if (storage::read_file(folder / path) != *content)
        GITMEM_CHECK(storage::replace_file(folder / path, *content));
      written.push_back(path);
    }
    GITMEM_CHECK(storage::replace_file(folder / manifest.key(), manifest.mapped().value()));
    return written;
  }

  std::optional<fs::path> folder_;
  export_format format_ = export_format::full;
  bool all_ = false;
};

}  // namespace

void add_export_commands(command_table& table) {
  table.add<export_command>({"export", command_group::store,
                             "Write a backup, or one file for each fact",
                             "gitmem export --all --out ~/backups/memory"});
}

}  // namespace gitmem::cli
