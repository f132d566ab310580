#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history_shapes.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/setup/git_hook.hpp"
#include "messages/requests/code_history.hpp"
#include "storage/code_index/project_git.hpp"

namespace gitmem::cli {
namespace {

void show_ingest(const output& out, const ingest_report& report) {
  const auto abbreviated = [](const std::string& hash) {
    return std::string{project_commit{.hash = hash}.short_hash()};
  };
  for (const auto& [hash, subject, reason] : report.skips)
    out.cells({{"skipped", style::yellow},
               {abbreviated(hash), style::dim},
               format("{} ({})", subject, reason)});
  if (!report.idle.empty())
    out.line(format("Nothing to ingest: {}.", report.idle));
  else if (!report.hash.empty() && !report.skips.empty())
    out.line("'gitmem ingest commit --force' takes it in all the same.", style::dim);
  else if (!report.hash.empty())
    out.line(format("{} is ingested{}.", abbreviated(report.hash),
                    report.ingested > 0 ? "" : " already"));
  else
    out.line(format("Ingested {}{}{}, and read {}. The history has {}.",
                    counted(report.ingested, "commit"),
                    report.skipped == 0 ? "" : format(", skipped {}", report.skipped),
                    report.dropped == 0 ? "" : format(", dropped {} rewritten", report.dropped),
                    counted(report.files_read, "file"), counted(report.total, "commit")));
}

/// A folder without git is told so before it could become a project.
result<void> run_ingest(context& here, const ingest_request& request, bool quiet) {
  GITMEM_TRY(const auto where, here.find_workspace());
  GITMEM_CHECK(storage::project_git::open(where.project.checkout, where.env));
  ingest_report report{.idle = "this project has opted out"};
  if (where.settings.enabled || request.scope != ingest_scope::catch_up) {
    GITMEM_TRY(report, here.submit(request));
  }
  if (here.wants_json) {
    here.out.print(encoded(report));
  } else if (!quiet) {
    for (const auto& warning : report.warnings)
      here.out.note("Warning: " + warning);
    show_ingest(here.out, report);
  }
  return {};
}

class ingest_commit_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--ref,REF", ref_, "The commit; by default HEAD");
    flags.flag("--auto", automatic_,
               "As the git hook does: all that is new, unless git.ingest_on_commit is off");
    flags.flag("--force", force_, "Take it although the filter would skip it");
  }

  result<void> run(context& here) override {
    const bool catches_up = automatic_ && !ref_ && !force_;
    return run_ingest(here,
                      {.scope = catches_up ? ingest_scope::catch_up : ingest_scope::commit,
                       .ref = ref_.value_or("HEAD"),
                       .force = force_},
                      false);
  }

 private:
  std::optional<std::string> ref_;
  bool automatic_ = false;
  bool force_ = false;
};

class ingest_log_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--limit,--count", request_.count, "Only the newest commits; by default all");
    flags.flag("--if-stale", request_.if_stale,
               "Do nothing if no branch has moved since a run in the last hour");
    flags.flag("--quiet", quiet_, "Print only errors");
    flags.flag("--force", request_.force, "Start afresh");
  }

  result<void> run(context& here) override {
    if (request_.count == 0U)
      return fail(errc::usage, "--limit must be at least 1");
    return run_ingest(here, request_, quiet_);
  }

 private:
  ingest_request request_{.scope = ingest_scope::log};
  bool quiet_ = false;
};

result<void> report_git_hook(const context& here, const workspace& where,
                             setup::file_outcome outcome, std::string_view if_changed,
                             std::string_view if_not) {
  GITMEM_TRY(const auto hook, setup::find_git_hook(where));
  if (here.wants_json)
    here.out.print(encoded(git_hook_view{hook.file, hook.state, outcome}));
  else
    here.out.line(format("{} {}", outcome == setup::file_outcome::unchanged ? if_not : if_changed,
                         hook.file.string()));
  if (hook.is_shared && hook.state != setup::git_hook_state::absent &&
      outcome != setup::file_outcome::unchanged)
    here.out.note(
        "core.hooksPath puts it outside .git, where others may run it too. Without gitmem it does "
        "nothing.");
  return {};
}

class git_hook_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--force", force_, "Write gitmem's part anew; your own hook is kept either way");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    if (force_)
      GITMEM_CHECK(setup::remove_git_hook(where));
    GITMEM_TRY(const auto outcome, setup::install_git_hook(where));
    return report_git_hook(here, where, outcome, "Installed the hook in",
                           "The hook is installed already in");
  }

 private:
  bool force_ = false;
};

class git_hook_uninstall_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto outcome, setup::remove_git_hook(where));
    return report_git_hook(here, where, outcome, "Removed the hook from",
                           "There is no hook of gitmem's in");
  }
};

}  // namespace

void add_ingest_commands(command_table& table) {
  table.add_parent({"ingest", command_group::history, "Read the project's own commits and files",
                    "gitmem ingest log"});
  table.add<ingest_log_command>({"ingest log", command_group::history,
                                 "Read the whole history, or what is new in it",
                                 "gitmem ingest log --limit 500"});
  table.add<ingest_commit_command>({"ingest commit", command_group::history, "Read one commit",
                                    "gitmem ingest commit --ref HEAD~2 --force"});
  table.add<git_hook_command>(
      {"git-hook", command_group::history, "Ingest each commit as it is made", "gitmem git-hook"});
  table.add<git_hook_uninstall_command>({"git-hook-uninstall", command_group::history,
                                         "Take gitmem out of the post-commit hook",
                                         "gitmem git-hook-uninstall"});
}

}  // namespace gitmem::cli
