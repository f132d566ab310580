#include <algorithm>
#include <set>

#include "config/registry.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/daemon/control.hpp"
#include "frontends/setup/plan.hpp"
#include "frontends/setup/service.hpp"
#include "messages/base/id.hpp"
#include "messages/base/lists.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

using setup::step;

constexpr std::size_t most_facts_shown = 8;

/// Dreams one project, and adds the most trusted of its new facts.
result<void> dream_project(context here, const config::registration& project,
                           first_dreams& learned) {
  here.cwd = project.path;
  GITMEM_TRY(const auto dreamed, here.submit(catch_up_request{}));
  std::set<std::string> added;
  for (const auto& change : dreamed.changes)
    if (change.kind == change_kind::added)
      added.insert(change.id);
  learned.facts += added.size();
  GITMEM_TRY(const auto opened, here.read());
  GITMEM_TRY(auto facts, opened.memory.facts({.order = storage::fact_order::most_trusted_first}));
  std::erase_if(facts, [&](const fact& item) { return !added.contains(item.id) || item.task; });
  constexpr std::size_t most_of_a_project = 3;
  keep_first(facts, most_of_a_project);
  for (auto& item : facts)
    learned.best.push_back({project.slug, std::move(item)});
  return {};
}

/// A transcript or project that fails is named, and the others go on.
result<first_dreams> learn_from_transcripts(context& here) {
  GITMEM_TRY(const auto captured, here.submit(capture_request{.all_projects = true}));
  for (const auto& failure : captured.failures)
    here.out.note(failure);
  first_dreams learned;
  // What is still to be dreamed counts, so that a run which was cut short is finished.
  std::set<std::string> seen;
  const auto known = config::registry::read(here.home());
  for (const auto& project : known.entries()) {
    if (!storage::is_folder(project.path) || !seen.insert(project.slug).second)
      continue;
    const auto sessions = dream::gather::count_undreamed(here.home().project_repo(project.slug));
    const auto where = config::find_workspace(here.env, project.path);
    if (sessions == 0U || (where && !where->settings.enabled))
      continue;
    learned.sessions += sessions.value_or(0);
    ++learned.projects;
    if (const auto done = dream_project(here, project, learned); !done)
      here.out.note(format("{}: {}", project.slug, done.error().message));
  }
  std::ranges::stable_sort(learned.best, std::greater{},
                           [](const first_fact& each) { return each.item.strength; });
  keep_first(learned.best, most_facts_shown);
  return learned;
}

void show_learning(const output& out, const first_dreams& learned) {
  if (learned.sessions == 0) {
    out.line("Found no new transcripts to learn from.");
    return;
  }
  out.line(format("Learned {} from {} in {}{}", counted(learned.facts, "fact"),
                  counted(learned.sessions, "session"), counted(learned.projects, "project"),
                  learned.best.empty() ? "." : ", such as:"));
  std::vector<row> rows;
  rows.reserve(learned.best.size());
  for (const auto& [project, item] : learned.best)
    rows.push_back({{"  " + project, style::cyan}, {short_id(item.id), style::dim}, item.text});
  if (rows.empty())
    return;
  out.table({}, rows);
  out.line("In a project, `gitmem view` shows them all, and `gitmem why ID` the source of one.");
}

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
  }

  result<void> run(context& here) override {
    for (auto& each : named_)
      each = lower(each);
    const auto way = remove_ ? setup::direction::remove : setup::direction::install;
    GITMEM_TRY(plan_, setup::plan::make({way, named_, instructions_}, here.env));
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
    if (no_learn_)
      return;
    if (auto learned = learn_from_transcripts(here))
      learned_ = std::move(*learned);
    else
      report(here, learned.error());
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
      tasks.push_back(
          format("End the service with `systemctl --user disable --now gitmem`, and delete {}",
                 setup::shown_path(setup::service_path(env), env)));
    if (remove_)
      return tasks;
    strings without_hooks;
    for (const auto* tool : plan_.tools) {
      if (plan_.changes(tool->name))
        add_once(tasks, tool->after_setup);
      if (!tool->transcript_folder.empty() && !tool->has_hooks())
        without_hooks.emplace_back(tool->title);
    }
    if (daemon_)
      tasks.push_back(format("Start the daemon with `{}`", setup::enable_service_command));
    else if (plan_.changes(setup::service_owner))
      tasks.push_back(format("Restart the daemon with `{}`", setup::restart_service_command));
    else if (!without_hooks.empty() && !storage::stamp_of(setup::service_path(env)))
      tasks.push_back(format("Run `gitmem daemon install` to learn from {} as you work",
                             join(without_hooks, " and ")));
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
      show_learning(here.out, *learned_);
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
