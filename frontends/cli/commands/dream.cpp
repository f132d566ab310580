#include "frontends/cli/daemon_view.hpp"
#include "frontends/cli/dream_review.hpp"
#include "frontends/cli/dream_view.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/dream_shapes.hpp"
#include "pipeline/providers/ask.hpp"

namespace gitmem::cli {
namespace {

class dream_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--force", request_.force, "Dream now, without waiting for a day or five sessions");
    flags.flag("--force-lint", request_.force_lint, "Lint and prune every fact, due or not");
    flags.flag("--dry-run", request_.dry_run, "Show what would change, and write nothing");
    flags.value("--provider", model_.provider,
                "A model to read too or, for l2, to review; such as claude-cli");
    flags.value("--model", model_.model, "In place of the provider's configured model");
    flags.flag("--reread", model_.rereads, "Have the model read all sessions again");
    const auto all = flags.flag("--all", all_, "Dream in every project");
    const auto watch =
        flags.flag("--watch", watch_, "Follow the daemon as it dreams").excludes(all);
    flags.flag("--undo", undo_, "Take a dream back, by default the last one")
        .excludes(all)
        .excludes(watch);
    flags.value("DREAM", dream_id_, "With --undo, any unique part of the dream's id");
    review_.declare(flags);
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(review_.prepare(here));
    if (review_.is_l2())
      return request_.dry_run || all_ || undo_ || watch_
                 ? fail(errc::usage, "--tier l2 takes none of --dry-run, --all, --undo and --watch")
                 : review_.run_l2(request_.force, model_.provider, model_.model, here);
    if (undo_)
      return take_back(here);
    if (!dream_id_.empty())
      return fail(errc::usage, "'{}' is not expected here; a dream's id goes with --undo",
                  one_line(dream_id_));
    if (watch_)
      return follow_daemon(here);
    if (!model_.provider.empty())
      GITMEM_CHECK(providers::check_provider_name(model_.provider));
    model_.force = request_.force || model_.rereads || !model_.provider.empty();
    model_.dry_run = request_.dry_run;
    const full_dream_request both{request_, model_};
    if (all_)
      return here.submit(dream_all_request{both}).map([&](const dream_all_report& report) {
        show_all_dreams(here, report, request_.dry_run);
      });
    GITMEM_TRY(const auto report, here.submit(both));
    if (here.prints_json())
      here.out.print(
          dream_review::with_proposal(full_dream_json(here.out, report, request_.dry_run), here));
    else
      show_full_dream(here.out, report, request_.dry_run);
    return {};
  }

 private:
  result<void> take_back(context& here) const {
    const undo_request undo{dream_id_, request_.dry_run};
    GITMEM_TRY(const auto report, here.submit(undo));
    if (here.prints_json())
      here.out.print(encoded(report, undo));
    else
      show_undo(here.out, report, request_.dry_run);
    if (!here.prints_json() && !request_.dry_run &&
        contains(report.changes, change_kind::dropped, &fact_change::kind))
      here.out.note("'gitmem restore ID...' brings facts back.");
    return {};
  }

  dream_request request_;
  dream_review review_;
  model_request model_;
  bool all_ = false;
  bool watch_ = false;
  bool undo_ = false;
  std::string dream_id_;
};

class clean_up_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--dry-run", request_.dry_run, "Count the questions and tokens, and ask nothing");
    flags.value("--provider", request_.provider,
                "In place of the configured ones; such as claude-cli");
    flags.value("--model", request_.model, "In place of the provider's configured model");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, here.read());
    if (!request_.provider.empty())
      GITMEM_CHECK(providers::check_provider_name(request_.provider));
    else if (!providers::is_configured(known.where))
      return fail(errc::refused,
                  "this takes a model; add --provider NAME, or run 'gitmem setup --model NAME'");
    if (!known.where.has_project())
      return fail(errc::not_found,
                  "this folder has no memory; 'gitmem projects' lists those that do");
    GITMEM_TRY(const auto report, here.submit(request_));
    here.failed = !report.problem.empty();
    if (here.wants_json)
      here.out.print(full_dream_json(here.out, {{.project = known.where.project.slug}, report},
                                     request_.dry_run));
    else
      show_model_run(here.out, report, request_.dry_run);
    return {};
  }

 private:
  model_request request_{.force = true, .cleans_up = true};
};

}  // namespace

void add_dream_commands(command_table& table) {
  table.add<dream_command>({"dream", command_group::daily,
                            "Learn from new sessions, and tidy the memory",
                            "gitmem dream --dry-run"});
  table.add<clean_up_command>({"clean-up", command_group::curating,
                               "Have a model judge what earlier releases learned",
                               "gitmem clean-up --provider claude-cli"});
}

}  // namespace gitmem::cli
