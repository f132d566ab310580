#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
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

}  // namespace

void add_purge_commands(command_table& table) {
  table.add<purge_session_command>({"purge", command_group::curating,
                                    "Erase a session and all that came from it, from git too",
                                    "gitmem purge --session 7c1e9a40 --dry-run"});
}

}  // namespace gitmem::cli
