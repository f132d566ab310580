#include "frontends/cli/command.hpp"
#include "frontends/cli/daemon_view.hpp"
#include "frontends/cli/dream_all.hpp"
#include "frontends/cli/dream_output.hpp"

namespace gitmem::cli {
namespace {

class dream_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--force", request_.force, "Dream now, without waiting for a day or five sessions");
    flags.flag("--force-lint", request_.force_lint, "Lint and prune every fact, due or not");
    flags.flag("--dry-run", request_.dry_run, "Show what would change, and write nothing");
    const auto all = flags.flag("--all", all_, "Dream in every project");
    const auto watch =
        flags.flag("--watch", watch_, "Follow the daemon as it dreams").excludes(all);
    flags.flag("--undo", undo_, "Take a dream back, by default the last one")
        .excludes(all)
        .excludes(watch);
    flags.value("DREAM", dream_id_, "With --undo, any unique part of the dream's id");
  }

  result<void> run(context& here) override {
    if (undo_)
      return take_back(here);
    if (!dream_id_.empty())
      return fail(errc::usage, "'{}' is not expected here; a dream's id goes with --undo",
                  one_line(dream_id_));
    if (watch_)
      return follow_daemon(here);
    if (all_)
      return dream_everywhere(request_, here);
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.prints_json())
      here.out.print(dream_json(report, request_.dry_run));
    else
      show_dream(here.out, report, request_.dry_run);
    return {};
  }

 private:
  result<void> take_back(context& here) const {
    GITMEM_TRY(const auto report, here.submit(undo_request{dream_id_, request_.dry_run}));
    if (here.prints_json())
      here.out.print(undo_json(report, request_.dry_run));
    else
      show_undo(here.out, report, request_.dry_run);
    return {};
  }

  dream_request request_;
  bool all_ = false;
  bool watch_ = false;
  bool undo_ = false;
  std::string dream_id_;
};

}  // namespace

void add_dream_commands(command_table& table) {
  table.add<dream_command>({"dream", command_group::daily,
                            "Learn from new sessions, and tidy the memory",
                            "gitmem dream --dry-run"});
}

}  // namespace gitmem::cli
