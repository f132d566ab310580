#include <algorithm>
#include <set>

#include "config/registry.hpp"
#include "frontends/cli/command.hpp"
#include "frontends/daemon/service.hpp"
#include "frontends/setup/fittings.hpp"
#include "messages/capture_job.hpp"
#include "messages/dream_job.hpp"
#include "messages/id.hpp"
#include "messages/upkeep_job.hpp"
#include "storage/files.hpp"

namespace gitmem::cli {
namespace {

using hooks::client;
using setup::file_outcome;
using setup::fitting;
using setup::part;

constexpr std::size_t most_facts_shown = 8;

struct step {
  fitting item;
  result<file_outcome> outcome = file_outcome::unchanged;

  bool changes() const { return outcome && *outcome != file_outcome::unchanged; }
};

struct lesson {
  std::string project;
  fact item;
};

struct learning {
  std::size_t sessions = 0;
  std::size_t projects = 0;
  std::size_t facts = 0;
  std::vector<lesson> best;
};

/// Dreams one project, and adds the most trusted of its new facts.
result<void> dream_project(context here, const config::registration& project, learning& learned) {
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
  facts.resize(std::min(facts.size(), most_of_a_project));
  for (auto& item : facts)
    learned.best.push_back({project.slug, std::move(item)});
  return {};
}

/// A transcript or project that fails is named, and the others go on.
result<learning> learn_from_transcripts(context& here) {
  GITMEM_TRY(const auto captured, here.submit(capture_request{.all_projects = true}));
  for (const auto& failure : captured.failures)
    here.out.note(failure);
  learning learned;
  std::set<std::string> slugs;
  for (const auto& session : captured.sessions)
    if (session.events > 0) {
      ++learned.sessions;
      slugs.insert(session.project);
    }
  learned.projects = slugs.size();
  const auto known = config::registry::read(config::home::of(here.env));
  for (const auto& project : known.entries())
    if (storage::is_folder(project.path) && slugs.erase(project.slug) > 0)
      if (const auto done = dream_project(here, project, learned); !done)
        here.out.note(format("{}: {}", project.slug, done.error().message));
  std::ranges::stable_sort(learned.best, std::greater{},
                           [](const lesson& each) { return each.item.strength; });
  learned.best.resize(std::min(learned.best.size(), most_facts_shown));
  return learned;
}

void show_learning(const output& out, const learning& learned) {
  if (learned.sessions == 0) {
    out.line("Found no new transcripts to learn from.");
    return;
  }
  out.line(format("Learned {} from {} in {}{}", counted(learned.facts, "fact"),
                  counted(learned.sessions, "session"), counted(learned.projects, "project"),
                  learned.best.empty() ? "." : ", such as:"));
  for (const auto& [project, item] : learned.best)
    out.cells({{"  " + project, style::cyan}, item.text, {short_id(item.id), style::dim}});
}

json learning_json(const learning& learned) {
  const auto lesson_json = [](const lesson& each) {
    return json::object(
        {{"project", each.project}, {"fact_id", each.item.id}, {"text", each.item.text}});
  };
  return json::object({{"sessions", learned.sessions},
                       {"projects", learned.projects},
                       {"facts", learned.facts},
                       {"best", json::array(learned.best, lesson_json)}});
}

json step_json(const step& each) {
  return json::object({{"tool", each.item.tool->name},
                       {"part", name(each.item.what)},
                       {"file", each.item.file.string()},
                       {"outcome", each.outcome ? name(*each.outcome) : "failed"},
                       {"error", each.outcome ? json{} : json{each.outcome.error().message}}});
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
    GITMEM_CHECK(choose_tools(here.env));
    plan(here.env);
    perform(true);
    const bool goes_on = !dry_run_ && (!remove_ || std::ranges::any_of(steps_, &step::changes));
    if (!here.wants_json)
      show_plan(here);
    if (goes_on && !yes_ && (here.wants_json || !here.out.ask("Go ahead?")))
      return fail(errc::cancelled, "nothing was changed; --yes goes ahead without asking");

    if (goes_on) {
      if (!remove_)
        GITMEM_CHECK(here.submit(init_request{}));
      perform(false);
    }
    for (const auto& each : steps_)
      if (!each.outcome)
        report(here, each.outcome.error());
    if (goes_on && !remove_)
      finish(here);
    if (here.wants_json)
      here.out.print(report_json(here.env));
    else if (goes_on)
      show_ending(here);
    return {};
  }

 private:
  result<void> choose_tools(const environment& env) {
    if (env["HOME"].empty())
      return fail(errc::invalid, "HOME is not set, so the agents' settings cannot be found");
    strings known;
    for (auto& each : named_)
      each = lower(each);
    for (const auto& tool : hooks::all_clients()) {
      known.emplace_back(tool.name);
      if (named_.empty() ? remove_ || setup::is_installed(tool, env) : contains(named_, tool.name))
        tools_.push_back(&tool);
    }
    // A shared file then counts as that of an agent that is there.
    std::ranges::stable_partition(tools_,
                                  [&](auto* tool) { return setup::is_installed(*tool, env); });
    for (const auto& each : named_)
      if (!contains(known, each))
        return fail(errc::usage, "gitmem knows no agent '{}'; choose from {}", each,
                    join(known, ", "));
    return {};
  }

  void plan(const environment& env) {
    // Agents may share a file. It is written once, and stays while one of them is set up.
    std::set<std::pair<part, fs::path>> settled;
    for (const auto& other : hooks::all_clients())
      if (remove_ && std::ranges::count(tools_, &other) == 0 && has_server(other, env))
        for (const auto& item : setup::fittings_of(other, env))
          settled.emplace(item.what, item.file);
    for (const auto* tool : tools_)
      for (auto& item : setup::fittings_of(*tool, env))
        if ((item.what != part::instructions || remove_ || instructions_ || tool->skills.empty()) &&
            settled.emplace(item.what, item.file).second)
          steps_.push_back({std::move(item)});
  }

  static bool has_server(const client& tool, const environment& env) {
    return std::ranges::any_of(setup::fittings_of(tool, env), [](const fitting& item) {
      return item.what == part::mcp &&
             item.state().value_or(setup::fitting_state::missing) != setup::fitting_state::missing;
    });
  }

  /// The real run reads each file again, since its agent may have written it while we asked.
  void perform(bool dry_run) {
    for (auto& [item, outcome] : steps_)
      outcome = remove_ ? item.uninstall(dry_run) : item.install(dry_run);
  }

  void finish(context& here) {
    if (daemon_)
      if (const auto installed = daemon::install_service(here.env); !installed)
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
    if (remove_ && named_.empty() && storage::stamp_of(daemon::service_path(env)))
      tasks.push_back(
          format("End the service with `systemctl --user disable --now gitmem`, and delete {}",
                 setup::shown_path(daemon::service_path(env), env)));
    if (remove_)
      return tasks;
    strings without_hooks;
    for (const auto* tool : tools_) {
      add_once(tasks, tool->after_setup);
      if (tool->transcripts && !tool->has_hooks())
        without_hooks.emplace_back(tool->title);
    }
    if (daemon_)
      tasks.push_back(format("Start the daemon with `{}`", daemon::enable_service_command));
    else if (!without_hooks.empty() && !storage::stamp_of(daemon::service_path(env)))
      tasks.push_back(format("Run `gitmem daemon install` to learn from {} as you work",
                             join(without_hooks, " and ")));
    if (std::ranges::any_of(steps_, &step::changes))
      tasks.emplace_back("Restart the agents that are running; `gitmem doctor` then checks them");
    return tasks;
  }

  cell action_of(const step& each) const {
    if (!each.changes())
      return each.outcome ? cell{"in place", style::dim} : cell{"skip", style::red};
    if (remove_)
      return {"remove", style::yellow};
    return {each.item.state() == setup::fitting_state::outdated ? "update" : "add", style::green};
  }

  void show_plan(const context& here) const {
    std::vector<row> rows;
    for (const auto& each : steps_) {
      if (!remove_ || !each.outcome || each.changes())
        rows.push_back({each.item.tool->title, name(each.item.what), action_of(each),
                        setup::shown_path(each.item.file, here.env)});
    }
    if (!rows.empty())
      here.out.table({"AGENT", "PART", "CHANGE", "FILE"}, rows);
    else if (remove_)
      here.out.line("No agent's settings have an entry of gitmem's.");
    else if (tools_.empty())
      here.out.line("Found no agent's settings folder. Start your agent once, or use --tool NAME.");
    if (remove_)
      return;
    here.out.line(format("\nMemory is kept in {}.", home_of(here.env)));
    if (daemon_)
      here.out.line(format("The daemon's service will be written to {}.",
                           setup::shown_path(daemon::service_path(here.env), here.env)));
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

  json report_json(const environment& env) const {
    return json::object({{"umx_home", config::home::of(env).root.string()},
                         {"dry_run", dry_run_},
                         {"tools", json::array(tools_, [](auto* tool) { return tool->name; })},
                         {"changes", json::array(steps_, step_json)},
                         {"learned", learned_ ? learning_json(*learned_) : json{}},
                         {"errors", problems_},
                         {"next_steps", left_to_do(env)}});
  }

  bool yes_ = false;
  bool dry_run_ = false;
  bool remove_ = false;
  bool no_learn_ = false;
  bool instructions_ = false;
  bool daemon_ = false;
  strings named_;

  std::vector<const client*> tools_;
  std::vector<step> steps_;
  std::optional<learning> learned_;
  strings problems_;
};

}  // namespace

void add_setup_commands(command_table& table) {
  table.add<setup_command>({"setup", command_group::daily,
                            "Connect every agent on this machine to the memory",
                            "gitmem setup --dry-run"});
}

}  // namespace gitmem::cli
