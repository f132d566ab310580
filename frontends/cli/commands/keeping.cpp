#include <cstdio>

#include <unistd.h>

#include "config/limits.hpp"
#include "frontends/cli/command.hpp"
#include "frontends/cli/dream_output.hpp"
#include "frontends/cli/every_project.hpp"
#include "frontends/daemon/log_purge.hpp"
#include "messages/store_job.hpp"
#include "pipeline/backup/projection.hpp"
#include "pipeline/lifecycle/secrets.hpp"
#include "pipeline/review/relations.hpp"
#include "storage/bundle.hpp"
#include "storage/files.hpp"
#include "storage/home_backup.hpp"

// Commands that look after a store as a whole.
namespace gitmem::cli {
namespace {

class purge_session_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--session", request_.session, "The session's id, or a unique part of it")
        .required();
    flags.flag("--dry-run", request_.dry_run, "Show what would go, and remove nothing");
    flags.flag("--pushed-too", request_.pushed_too, "Also rewrite the commits that a remote has");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    if (!request_.dry_run) {
      GITMEM_TRY(const auto where, config::find_workspace(here.env, here.cwd));
      GITMEM_CHECK(daemon::purge_logs(report.session, where));
    }
    if (here.prints_json()) {
      here.out.print(report_json(report));
    } else {
      show_changes(here.out, report.facts);
      here.out.line(format("{} {} with {} and {}.", request_.dry_run ? "Would purge" : "Purged",
                           report.session, counted(report.facts.size(), "fact"),
                           counted(report.notes, "note")),
                    style::bold);
    }
    for (const auto& remains : report.remains)
      here.out.note(what_remains(remains, report.session));
    return {};
  }

 private:
  std::string what_remains(const pushed_remains& remains, const std::string& session) const {
    const auto remotes = join(remains.remotes, " and ");
    if (request_.pushed_too)
      return format(
          "It remains in the history on {} and in other clones of {}. 'gitmem sync --force-push' "
          "replaces that history; a host may still keep the old commits for a while.",
          remotes, remains.repo.string());
    return format(
        "It was already pushed, so it remains in old commits: on {}, in other clones, and in {}. "
        "'gitmem sync' deletes its files everywhere. To rewrite those commits too, run 'gitmem "
        "purge --session {} --pushed-too'.",
        remotes, remains.repo.string(), session);
  }

  json report_json(const purge_report& report) const {
    const auto remains_json = [&](const pushed_remains& each) {
      return json::object({{"repo", each.repo.string()},
                           {"remotes", each.remotes},
                           {"message", what_remains(each, report.session)}});
    };
    json::members members{{"session_id", report.session},
                          {"fact_ids", json::array(report.facts, std::mem_fn(&fact_change::id))},
                          {"remains", json::array(report.remains, remains_json)}};
    if (request_.dry_run)
      members.insert(members.end(), {{"dry_run", true},
                                     {"facts_would_remove", report.facts.size()},
                                     {"notes_would_remove", report.notes}});
    else
      members.insert(members.end(), {{"session_removed", report.session_removed},
                                     {"facts_removed", report.facts.size()},
                                     {"notes_removed", report.notes},
                                     {"files_modified", report.files_modified}});
    return json::object(members);
  }

  purge_request request_;
};

class migrate_files_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(migrate_request{}));
    const bool applied = !report.paths.empty();
    if (here.prints_json())
      here.out.print(json::object(
          {{"from_version", applied ? 0 : fact_file_version},
           {"to_version", fact_file_version},
           {"applied", applied},
           {"applied_migrations", applied ? strings{"fact-file-schema-version"} : strings{}},
           {"changed_files", report.paths}}));
    else
      here.out.line(applied ? format("Gave {} their version.", counted(report.paths.size(), "file"))
                            : "Every fact file is up to date.");
    return {};
  }
};

class migrate_scope_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--from", request_.from, "The old path in the project, or its fact file")
        .required();
    flags.value("--to", request_.to, "The new one").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.wants_json)
      here.out.print(json::object({{"path", report.file.string()}, {"facts", report.facts}}));
    else if (here.out.is_terminal())
      here.out.line(format("Moved {} to {}.", counted(report.facts, "fact"), request_.to));
    else
      here.out.line(report.file.string());
    return {};
  }

 private:
  migrate_scope_request request_;
};

class secret_set_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("KEY", key_, "Its name").required();
    flags.value("VALUE", value_, "Without it, or as -, standard input, which no history keeps");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(auto value, value_&& value_ != "-" ? *value_ : read_value());
    GITMEM_CHECK(here.submit(secret_request{key_, std::move(value)}));
    if (here.wants_json)
      here.out.print(json::object({{"key", key_}}));
    else
      here.out.line(key_);
    return {};
  }

 private:
  /// The line end that `echo` or an editor adds is no part of it.
  static result<std::string> read_value() {
    if (::isatty(STDIN_FILENO) != 0) {
      const char* typed = ::getpass("Value: ");
      return typed != nullptr ? typed : "";
    }
    GITMEM_TRY(const auto piped, storage::read_all(STDIN_FILENO, "standard input", limits::secret));
    auto value = without_bom(piped);
    value.remove_suffix(value.ends_with("\r\n") ? 2 : value.ends_with('\n') ? 1 : 0);
    return std::string{value};
  }

  std::string key_;
  std::optional<std::string> value_;
};

class secret_get_command final : public command {
 public:
  void declare(options& flags) override { flags.value("KEY", key_, "Its name").required(); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto value, lifecycle::read_secret(here.home(), key_));
    if (!value)
      here.out.note(format("No secret has the key '{}'.", key_));
    if (here.wants_json) {
      here.out.print(json::object({{"key", key_}, {"value", value}}));
    } else if (value && here.out.is_terminal()) {
      here.out.line(*value);
    } else if (value) {
      const auto line = *value + '\n';
      if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size())
        return storage::system_failure("write", "standard output");
    }
    return {};
  }

 private:
  std::string key_;
};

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
    GITMEM_TRY(const auto known, here.read());
    GITMEM_CHECK(storage::check_outside(folder, known.where.home.root));
    if (all_)
      return export_home(here, known.where, folder);
    if (!known.where.has_project() || !storage::is_folder(known.where.repo().root))
      return fail(errc::not_found,
                  "this project has no memory yet, so there is nothing to export; --all takes "
                  "every project");
    GITMEM_TRY(const auto paths, format_ == export_format::full
                                     ? storage::write_bundle(known.where.repo(), folder)
                                     : write_memories(folder, known.memory));
    if (here.prints_json())
      here.out.print(json::object({{"out_dir", folder.string()}, {"files_copied", paths.size()}}));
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
    GITMEM_CHECK(review::require_person(where, "copy every project and your secrets"));
    if (storage::repos_in(where.home).empty())
      return fail(errc::not_found, "there is no memory in {} to export", where.home.root.string());
    GITMEM_CHECK(catch_up_every_project(here));  // which finishes an interrupted write
    GITMEM_TRY(const auto written, storage::write_home_backup(where.home, folder));
    if (here.prints_json())
      here.out.print(json::object({{"out_dir", folder.string()},
                                   {"files_copied", written.files},
                                   {"projects", written.projects}}));
    else
      here.out.line(
          format("Wrote {}, your own facts and the settings to {}. Private facts and secrets are "
                 "among them.\n"
                 "'gitmem import --full' restores that folder.",
                 counted(written.projects.size(), "project"), folder.string()));
    return {};
  }

  static result<strings> write_memories(const fs::path& folder, const storage::memory& memory) {
    GITMEM_TRY(auto files, backup::project_memories(folder, memory));
    const auto manifest = files.extract(backup::projection_manifest);
    GITMEM_CHECK(storage::make_folders(folder));
    strings written;
    for (const auto& [path, content] : files) {
      std::error_code gone;
      fs::remove(folder / path, gone);
      if (!content)
        continue;
      GITMEM_CHECK(storage::append_to_file(folder / path, *content));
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

void add_keeping_commands(command_table& table) {
  constexpr auto group = command_group::store;
  table.add<purge_session_command>({"purge", command_group::curating,
                                    "Erase a session and all that came from it, from git too",
                                    "gitmem purge --session 7c1e9a40 --dry-run"});
  table.add<export_command>({"export", group, "Write a backup, or one file for each fact",
                             "gitmem export --all --out ~/backups/memory"});
  table.add<migrate_files_command>(
      {"migrate", group, "Bring fact files up to the current format", "gitmem migrate"});
  table.add<migrate_scope_command>({"migrate-scope", command_group::curating,
                                    "Make facts follow a file or folder that was renamed",
                                    "gitmem migrate-scope --from app/pay --to app/billing"});
  table.add_parent({"secret", command_group::curating,
                    "Values that are never committed, searched or said",
                    "gitmem secret get staging-token"});
  table.add<secret_set_command>({"secret set", command_group::curating,
                                 "Store a value, unencrypted, on this machine",
                                 "gitmem secret set staging-token < token.txt"});
  table.add<secret_get_command>(
      {"secret get", command_group::curating, "Print a value", "gitmem secret get staging-token"});
}

}  // namespace gitmem::cli
