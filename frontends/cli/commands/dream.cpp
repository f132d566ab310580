#include "frontends/cli/command.hpp"
#include "frontends/cli/daemon_view.hpp"
#include "frontends/cli/dream_all.hpp"
#include "frontends/cli/dream_output.hpp"
#include "frontends/cli/proposal_view.hpp"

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
    review_.declare(flags);
    flags.value("--provider", provider_, "For l2: a model to review beside the rules");
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(review_.prepare(here));
    if (review_.is_l2())
      return request_.dry_run || all_ || undo_ || watch_
                 ? fail(errc::usage, "--tier l2 takes none of --dry-run, --all, --undo and --watch")
                 : review_.run_l2(request_.force, provider_, here);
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
      here.out.print(dream_review::with_proposal(dream_json(report, request_.dry_run), here));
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
  dream_review review_;
  std::string provider_;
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
