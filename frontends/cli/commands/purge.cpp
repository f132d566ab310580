#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/store_shapes.hpp"
#include "frontends/daemon/log_purge.hpp"
#include "messages/requests/store.hpp"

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
      GITMEM_TRY(const auto where, here.find_workspace());
      GITMEM_CHECK(daemon::purge_logs(report.session, where));
    }
    std::vector<remains_view> remains;
    for (const auto& each : report.remains)
      remains.push_back({each, what_remains(each, report.session)});
    if (here.prints_json()) {
      here.out.print(encoded(purge_view{report, remains, request_.dry_run}));
    } else {
      show_changes(here.out, report.facts);
      here.out.line(format("{} {} with {} and {}.", request_.dry_run ? "Would purge" : "Purged",
                           report.session, counted(report.facts.size(), "fact"),
                           counted(report.notes, "note")),
                    style::bold);
    }
    for (const auto& each : remains)
      here.out.note(each.message);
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

  purge_request request_;
};

}  // namespace

void add_purge_commands(command_table& table) {
  table.add<purge_session_command>({"purge", command_group::curating,
                                    "Erase a session and all that came from it, from git too",
                                    "gitmem purge --session 7c1e9a40 --dry-run"});
}

}  // namespace gitmem::cli
