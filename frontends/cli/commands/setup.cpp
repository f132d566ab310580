#include "frontends/cli/first_learning.hpp"
#include "frontends/cli/model_offer.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/daemon/control.hpp"
#include "frontends/setup/plan.hpp"
#include "frontends/setup/service.hpp"
#include "pipeline/providers/ask.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

using setup::step;

class setup_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--yes,-y", yes_, "Go ahead without asking");
    flags.flag("--dry-run", dry_run_, "Show what would change, and write nothing");
    flags.value("--tool", named_, "Only this agent, found or not; may be repeated");
    const auto remove = flags.flag("--remove", remove_, "Take gitmem's entries out again");
    flags.flag("--no-learn", no_learn_, "Leave the transcripts on this machine unread for now");
    flags.flag("--instructions", instructions_, "Put the skill into global instructions as well")
        .excludes(remove);
    flags.flag("--daemon", daemon_, "Also write the daemon's service, for agents without hooks")
        .excludes(remove);
    flags
        .value("--model", model_,
               "Let this agent or provider read your prompts and write facts; or none")
        .excludes(remove);
    flags
        .flag("--allow-tools", allow_tools_,
              "Let agents read memory and save facts without a prompt")
        .excludes(remove);
  }

  result<void> run(context& here) override {
    for (auto& each : named_)
      each = lower(each);
    const auto way = remove_ ? setup::direction::remove : setup::direction::install;
    if (model_) {
      GITMEM_TRY(model_, provider_called(*model_));
    }
    GITMEM_TRY(plan_, setup::plan::make({way, named_, instructions_, allow_tools_}, here.env));
    const bool goes_on = !dry_run_ && (!remove_ || plan_.changes_anything());
    if (!here.wants_json)
      show_plan(here);
    if (goes_on && !yes_ && (here.wants_json || !here.out.ask("Go ahead?")))
      return fail(errc::cancelled, "nothing was changed; --yes goes ahead without asking");

    if (goes_on) {
      if (!remove_)
        GITMEM_CHECK(here.submit(init_request{}));
      plan_.carry_out();
    }
    for (const auto& each : plan_.steps)
      if (!each.outcome)
        report(here, each.outcome.error());
    if (goes_on && !remove_)
      finish(here);
    // It would go on reading transcripts until it had been idle for long enough.
    if (remove_ && !dry_run_ && named_.empty())
      if (const auto stopped = daemon::stop_daemon(here.env); !stopped)
        report(here, stopped.error());
    if (here.wants_json)
      here.out.print(encoded(setup_view{here.home().root, dry_run_, plan_, learned_, problems_,
                                        left_to_do(here.env)}));
    else if (goes_on)
      show_ending(here);
    return {};
  }

 private:
  void finish(context& here) {
    if (daemon_)
      if (const auto installed = setup::install_service(here.env); !installed)
        report(here, installed.error());
    if (!allow_tools_)
      offer_permissions(here);
    if (!no_learn_) {
      if (auto learned = learn_from_transcripts(here))
        learned_ = std::move(*learned);
      else
        report(here, learned.error());
    }
    if (const auto chosen = choose_model(here); !chosen)
      report(here, chosen.error());
  }

  /// Each offer is made once, and only to a person who is being asked anyway.
  bool may_offer(const context& here, std::string_view what) const {
    return !yes_ && !here.wants_json && here.out.can_ask() &&
           !storage::stamp_of(mark_of(here, what));
  }
  static fs::path mark_of(const context& here, std::string_view what) {
    return here.home().state() / "offered" / what;
  }

  void offer_permissions(context& here) {
    const auto prompts = [](const config::client* tool) { return !tool->permissions_file.empty(); };
    if (!may_offer(here, "tools") || std::ranges::none_of(plan_.tools, prompts))
      return;
    const bool allows =
        here.out.ask("\nMay agents read memory and save a fact without a prompt each time?");
    std::ignore = storage::replace_file(mark_of(here, "tools"), "");
    auto more = allows ? setup::plan::make({setup::direction::install, named_, instructions_, true},
                                           here.env)
                       : setup::plan{};
    if (more)
      more->carry_out();
    for (const auto& each : more ? more->steps : std::vector<step>{})
      if (!each.outcome)
        report(here, each.outcome.error());
  }

  result<void> choose_model(context& here) {
    GITMEM_TRY(const auto where, config::find_workspace(here.env, here.home().user_repo().root));
    const bool offers = !model_ && may_offer(here, "model") && !providers::is_configured(where);
    const auto offered = offers ? offer_a_model(here, plan_.tools) : std::nullopt;
    if (!model_ && !offered)
      return {};
    const auto provider = model_.value_or(offered.value_or(""));
    GITMEM_CHECK(storage::replace_file(mark_of(here, "model"), ""));
    if (provider.empty() && !model_) {
      here.out.line("'gitmem setup --model NAME' turns it on later.", style::dim);
      return {};
    }
    GITMEM_CHECK(here.submit(configure_request{
        "dream.provider_rotation", provider.empty() ? std::nullopt : std::optional{provider}}));
    if (!provider.empty() && !no_learn_)
      read_backlog(here);
    return {};
  }

  void report(context& here, const error& problem) {
    if (!contains(problems_, problem.message))
      here.out.note("Error: " + problem.message);
    add_once(problems_, problem.message);
    here.failed = true;
  }

  strings left_to_do(const environment& env) const {
    strings tasks;
    if (!problems_.empty())
      tasks.emplace_back("Correct what is named above, and run this again");
    if (remove_ && named_.empty() && storage::stamp_of(setup::service_path(env)))
      tasks.push_back(format("End the service with `{}`, and delete {}",
                             setup::own_service_manager().disable_command,
                             setup::shown_path(setup::service_path(env), env)));
    if (remove_)
      return tasks;
    for (const auto* tool : plan_.tools)
      if (plan_.changes(tool->name))
        add_once(tasks, tool->after_setup);
    if (daemon_)
      tasks.push_back(
          format("Start the daemon with `{}`", setup::own_service_manager().enable_command));
    else if (plan_.changes(setup::own_service_manager().name))
      tasks.push_back(
          format("Restart the daemon with `{}`", setup::own_service_manager().restart_command));
    if (plan_.changes_anything())
      tasks.emplace_back("Restart the agents that are running; `gitmem doctor` then checks them");
    return tasks;
  }

  cell action_of(const step& each) const {
    if (!each.changes())
      return each.outcome ? cell{"in place", style::dim} : cell{"skip", style::red};
    if (remove_)
      return {"remove", style::yellow};
    return {each.is_update ? "update" : "add", style::green};
  }

  void show_plan(const context& here) const {
    std::vector<row> rows;
    for (const auto& each : plan_.steps) {
      if (!remove_ || !each.outcome || each.changes())
        rows.push_back(
            {each.title, name(each.what), action_of(each), setup::shown_path(each.file, here.env)});
    }
    if (!rows.empty())
      here.out.table({"AGENT", "PART", "CHANGE", "FILE"}, rows);
    else if (remove_)
      here.out.line("No agent's settings have an entry of gitmem's.");
    else if (plan_.tools.empty())
      here.out.line("Found no agent's settings folder. Start your agent once, or use --tool NAME.");
    if (remove_)
      return;
    here.out.line(format("\nMemory is kept in {}.", home_of(here.env)));
    if (daemon_)
      here.out.line(format("The daemon's service will be written to {}.",
                           setup::shown_path(setup::service_path(here.env), here.env)));
    if (!no_learn_)
      here.out.line(
          "gitmem will also learn from the transcripts on this machine, unless you add "
          "--no-learn.");
  }

  void show_ending(const context& here) const {
    here.out.line();
    if (remove_)
      here.out.line(format("Removed. The memory itself is still in {}.", home_of(here.env)));
    else if (learned_)
      show_learning(here, *learned_);
    const auto tasks = left_to_do(here.env);
    if (!remove_ || !tasks.empty())
      here.out.line(tasks.empty() ? "Nothing is left to do." : "Left to do:", style::bold);
    for (const auto& task : tasks)
      here.out.line(format("  - {}.", task));
  }

  static std::string home_of(const environment& env) {
    return setup::shown_path(config::home::of(env).root, env);
  }

  bool yes_ = false;
  bool dry_run_ = false;
  bool remove_ = false;
  bool no_learn_ = false;
  bool instructions_ = false;
  bool daemon_ = false;
  bool allow_tools_ = false;
  std::optional<std::string> model_;
  strings named_;

  setup::plan plan_;
  std::optional<first_dreams> learned_;
  strings problems_;
};

}  // namespace

void add_setup_commands(command_table& table) {
  table.add<setup_command>({"setup", command_group::daily,
                            "Connect every agent on this machine to the memory",
                            "gitmem setup --dry-run"});
}

}  // namespace gitmem::cli
