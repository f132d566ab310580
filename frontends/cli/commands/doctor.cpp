#include "pipeline/report/doctor.hpp"

#include <algorithm>

#include "config/projects.hpp"
#include "config/registry.hpp"
#include "config/settings_file.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/doctor_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/daemon/failed_inputs.hpp"
#include "frontends/setup/checkup.hpp"
#include "messages/base/lists.hpp"
#include "messages/base/text.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/code_history/policy.hpp"
#include "pipeline/report/health.hpp"
#include "pipeline/report/provider_checks.hpp"
#include "pipeline/report/remote_checks.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/home.hpp"

namespace gitmem::cli {
namespace {

using report::problem;
using report::remedy;
using setup::agent_condition;
using setup::part;

std::optional<history_condition> check_history(const reading& known, report::problems& found) {
  const auto hook = setup::find_git_hook(known.where);
  if (!hook)
    return std::nullopt;
  if (hook->state == setup::git_hook_state::outdated)
    found.push_back({"git", format("{} would not start this gitmem", hook->file.string()),
                     "run `gitmem git-hook`"});
  const auto rules = code_history::policy::read(known.where);
  if (!rules)
    found.push_back({"git", rules.error().message, "correct it; until then no commit is ingested"});
  for (const auto& fault : rules ? rules->faults() : strings{})
    found.push_back({"git", fault, "correct it"});
  for (const auto& warning : rules ? rules->warnings() : strings{})
    found.push_back({"git", warning, "move it to your own settings", report::remedy::none, true});

  return history_condition{
      code_history::totals(known.memory, known.where).value_or(code_history::history_totals{}),
      hook->state, hook->file};
}

result<void> examine_content(context& here, diagnosis& found) {
  GITMEM_TRY(const auto opened, here.read());
  GITMEM_TRY(found.content, report::check_content(opened.memory, opened.where, found.problems));
  found.past = check_history(opened, found.problems);
  if (opened.where.has_project()) {
    GITMEM_TRY(found.health, report::assess_health(opened.memory, opened.where));
  }
  return {};
}

void check_keys(const config::home& home, report::problems& found) {
  const auto file = config::settings_file::read(home).value_or(config::settings_file{});
  for (const auto& [key, likely] : file.stray_keys())
    found.push_back({"settings",
                     format("{} has the unknown key '{}', which has no effect",
                            home.config_file().string(), one_line(key)),
                     likely.empty() ? "correct or delete it; `gitmem config list` names them all"
                                    : format("correct it; did you mean {}?", likely)});
  auto slugs = config::list_slugs(home);
  const auto known = config::registry::read(home);
  for (const auto& entry : known.entries())
    add_once(slugs, entry.slug);
  for (const auto& name : file.project_names())
    if (const auto near = nearest_word(config::slug_from(name), slugs);
        !near.empty() && !contains(slugs, config::find_slug(name, home).value_or(near)))
      found.push_back({"settings",
                       format("{} has settings for '{}', and no project has that name",
                              home.config_file().string(), one_line(name)),
                       format("correct it, if you meant {}", near)});
}

/// Whatever cannot be examined is one more problem, and the rest goes on.
diagnosis examine(context& here) {
  diagnosis found;
  const auto where = config::find_any_workspace(here.env, here.cwd);
  found.where = where.value_or(workspace{.home = config::home::of(here.env),
                                         .project = {.checkout = here.cwd},
                                         .cwd = here.cwd,
                                         .env = here.env,
                                         .now = now()});
  if (!where)
    found.problems.push_back(
        {"settings", where.error().message, "correct it; until then hooks say nothing"});
  check_keys(found.where.home, found.problems);
  report::check_home(found.where.home, found.problems);
  for (const auto& repo : report::existing_repos(found.where))
    found.repos.push_back(report::check_repo(repo, found.problems));
  if (where && std::ranges::all_of(found.repos, &report::repo_condition::is_sound))
    if (const auto done = examine_content(here, found); !done)
      found.problems.push_back({"store", done.error().message, report::run_fix, remedy::rebuild});
  found.sync = report::check_sync(found.where, found.problems);
  report::check_providers(found.where, found.problems);
  found.agents = setup::check_agents(found.where, found.problems);
  for (const auto& [input, reason, since] : daemon::failed_inputs(found.where.home))
    found.problems.push_back(
        {"daemon", format("set {} aside on {}: {}", input.string(), iso_date(since), reason),
         "it is tried again after a day, or at once by `gitmem capture --all-projects`"});
  return found;
}

result<void> refresh_settings(const std::vector<agent_condition>& agents) {
  for (const auto& agent : agents)
    for (const auto& [item, state] : agent.parts)
      if (state == setup::install_state::outdated)
        GITMEM_CHECK(item.install());
  return {};
}

result<void> apply(remedy cure, context& here, const diagnosis& found) {
  switch (cure) {
    case remedy::protect_home:
      return storage::create_home(found.where.home);
    case remedy::rebuild:
      GITMEM_CHECK(here.submit(index_request{.from_scratch = true, .with_episodes = true}));
      break;
    case remedy::catch_up:
      GITMEM_CHECK(here.submit(catch_up_request{}));
      break;
    case remedy::refresh_settings:
      return refresh_settings(found.agents);
    case remedy::clear_failures:
      hooks::hook_log{found.where.home}.clear_failures();
      break;
    case remedy::none:
      break;
  }
  return {};
}

/// Applies each remedy once, the store's first. Returns the problems that it dealt with.
strings repair(context& here, const diagnosis& found) {
  strings fixed;
  for (const auto cure : {remedy::protect_home, remedy::rebuild, remedy::catch_up,
                          remedy::refresh_settings, remedy::clear_failures}) {
    strings cured;
    for (const auto& each : found.problems)
      if (each.cure == cure)
        cured.push_back(format("{}: {}", each.area, each.message));
    if (const auto done = cured.empty() ? result<void>{} : apply(cure, here, found)) {
      append_all(fixed, std::move(cured));
    } else {
      here.out.note("Error: " + done.error().message);
      here.failed = true;
    }
  }
  return fixed;
}

std::string last_call_of(const agent_condition& agent, timestamp now) {
  if (!agent.last_call)
    return agent.state_of(part::hooks).empty() ? "-" : "never";
  const auto minutes =
      static_cast<std::size_t>(std::max(days_between(*agent.last_call, now), 0.0) * 24 * 60);
  if (minutes < 60)
    return minutes == 0 ? "just now" : counted(minutes, "minute") + " ago";
  const auto hours = minutes / 60;
  return (hours < 48 ? counted(hours, "hour") : counted(hours / 24, "day")) + " ago";
}

void show_agents(const output& out, const diagnosis& found) {
  const auto state = [](std::string_view word) {
    return word.empty() ? cell{"-", style::dim}
                        : cell{word, word == "installed" ? style::green : style::yellow};
  };
  std::vector<row> rows;
  rows.reserve(found.agents.size());
  for (const auto& agent : found.agents)
    rows.push_back({agent.tool->title, state(agent.state_of(part::hooks)),
                    state(agent.state_of(part::mcp)), last_call_of(agent, found.where.now),
                    format("{} of {}", agent.backlog.transcripts - agent.backlog.unread,
                           agent.backlog.transcripts)});
  if (rows.empty())
    out.line("Found no agent on this machine.");
  else
    out.table({"AGENT", "HOOKS", "MCP", "LAST HOOK CALL", "TRANSCRIPTS READ"}, rows);
}

void show(const output& out, const diagnosis& found) {
  show_agents(out, found);
  if (!found.repos.empty() || found.past)
    out.line();
  for (const auto& each : found.repos)
    out.line(format("{}: schema {}, index {}", setup::shown_path(each.repo.root, found.where.env),
                    name(each.schema), name(each.index)));
  if (const auto& past = found.past) {
    out.line(
        format("git hook: {}; {} ingested", name(past->hook), counted(past->commits, "commit")));
    if (const auto& skip = past->last_skip)
      out.line(format("last skipped: {} ({})", commit_line(*skip), skip->skipped));
  }
  if (!found.where.settings.enabled)
    out.line("This project has opted out.");
  for (const auto& each : found.fixed)
    out.cells({{"fixed", style::green}, each});
  out.line();
  for (const auto& each : found.problems) {
    out.cells({{each.area + ':', each.is_hint ? style::cyan : style::yellow}, each.message});
    out.line("  next: " + each.next_step, style::dim);
  }
  out.line(found.faults() == 0 ? "All is well." : counted(found.faults(), "problem") + '.',
           style::bold);
}

class doctor_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--fix", fix_, "Repair what can be repaired without a decision of yours");
  }

  result<void> run(context& here) override {
    auto found = examine(here);
    const auto fixed = fix_ ? repair(here, found) : strings{};
    if (!fixed.empty())
      found = examine(here);
    found.fixed = fixed;
    if (here.prints_json())
      here.out.print(encoded(found));
    else
      show(here.out, found);
    return {};
  }

 private:
  bool fix_ = false;
};

}  // namespace

void add_doctor_commands(command_table& table) {
  table.add<doctor_command>({"doctor", command_group::daily,
                             "Check every agent and the store, and say what to do next",
                             "gitmem doctor --fix"});
}

}  // namespace gitmem::cli
