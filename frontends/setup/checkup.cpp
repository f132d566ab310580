#include "frontends/setup/checkup.hpp"

#include <algorithm>

#include "frontends/setup/packages.hpp"
#include "frontends/setup/service.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

using report::remedy;
using report::run_fix;

constexpr double days_of_failures = 7;

/// As `hooks TOOL install` leaves them.
bool has_project_hooks(const install_item& item, const workspace& where) {
  const auto& host = item.tool->hook_host();
  return std::ranges::any_of(
      std::array{host.project_hooks_file, host.local_hooks_file}, [&](std::string_view file) {
        const auto there =
            hooks_item(host, hooks_file_in_force(host, where.project.checkout / file),
                       launcher::of_this_program(where.env), where.env);
        return there.uninstall(true).value_or(file_outcome::unchanged) != file_outcome::unchanged;
      });
}

void check_parts(agent_condition& agent, const workspace& where, report::problems& found) {
  const std::string area{agent.tool->name};
  strings missing;
  for (auto& item : install_items_of(*agent.tool, where.env)) {
    auto state = item.state();
    if ((item.what == part::instructions && state != install_state::outdated) ||
        item.what == part::permissions)
      continue;
    if (state == install_state::missing &&
        (has_package(*agent.tool, where.env) ||
         (item.what == part::hooks && has_project_hooks(item, where))))
      state = install_state::installed;
    if (!state)
      found.push_back({area, state.error().message, "correct it, then run `gitmem setup`"});
    else if (*state == install_state::missing)
      missing.emplace_back(name(item.what));
    else if (*state == install_state::outdated)
      found.push_back({area,
                       format("gitmem's entries ({}) in {} are not what this installation writes",
                              name(item.what), shown_path(item.file, where.env)),
                       run_fix, remedy::refresh_settings});
    agent.parts.push_back({std::move(item), std::move(state)});
  }
  // Without a home, the one next step is `setup` for all agents.
  if (!missing.empty() && storage::is_folder(where.home.root))
    found.push_back({area, format("not set up: {}", join(missing, ", ")),
                     format("run `gitmem setup --tool {}`", area)});
}

/// An approval holds for the very words of a hook.
void check_approval(const agent_condition& agent, const environment& env, report::problems& found) {
  const auto& tool = *agent.tool;
  const auto written = storage::stamp_of(tool.locate(tool.hooks_file, env)).value_or(file_stamp{});
  if (!agent.last_call || *agent.last_call < written.modified())
    found.push_back({.area = std::string{tool.name},
                     .message = agent.last_call ? "no hook has been called since the hooks changed"
                                                : "no hook has been called yet",
                     .next_step = std::string{tool.after_setup},
                     .is_hint = agent.last_call.has_value()});
}

void check_service(const environment& env, report::problems& found) {
  const auto unit = service_path(env);
  if (rewrite_file(unit, with_this_program, {.dry_run = true}) == file_outcome::updated)
    found.push_back({"daemon", format("{} would not start this gitmem", shown_path(unit, env)),
                     "run `gitmem setup`"});
}

void report_failures(const std::string& area, const std::vector<hooks::hook_failure>& failures,
                     report::problems& found) {
  if (failures.empty())
    return;
  const auto& last = failures.back();
  found.push_back({area,
                   format("{} failed this week, the last on {}{}: {}",
                          counted(failures.size(), "hook call"), iso_date(last.time),
                          last.event.empty() ? "" : format(" ({})", last.event), last.message),
                   "once the cause is mended, `gitmem doctor --fix` clears this record",
                   remedy::clear_failures});
}

void check_transcripts(agent_condition& agent, const workspace& where, report::problems& found) {
  const auto& tool = *agent.tool;
  const std::string area{tool.name};
  auto backlog = capture::backlog_of(*tool.transcripts, where);
  if (!backlog) {
    found.push_back({area, backlog.error().message, format("see `gitmem capture {}`", area)});
    return;
  }
  agent.backlog = std::move(*backlog);
  if (agent.backlog.unread > 0)
    found.push_back(
        {area, format("{} of this project unread", counted(agent.backlog.unread, "transcript")),
         run_fix, remedy::catch_up});
  for (const auto& [lacks, what] : {std::pair{agent.backlog.lacks_prompts, "prompts"},
                                    {agent.backlog.lacks_commands, "commands"}})
    if (lacks)
      found.push_back({area, format("its latest sessions hold no {}", what),
                       "if they had some, its format has changed: upgrade gitmem"});
  strings types;
  for (const auto& [type, count] : agent.backlog.skipped)
    types.push_back(format("{} ({})", one_line(type), count));
  if (!types.empty())
    found.push_back(
        {area, format("records that capture passed over: {}", shorten(join(types, ", "), 300)),
         "if the agent's format has changed, upgrade gitmem; the rest was kept"});
}

}  // namespace

std::string_view agent_condition::state_of(part what) const {
  for (const auto& [item, state] : parts)
    if (item.what == what)
      return state ? name(*state) : "unreadable";
  return "";
}

std::vector<agent_condition> check_agents(const workspace& where, report::problems& found) {
  const hooks::hook_log log{where.home};
  std::map<std::string, std::vector<hooks::hook_failure>, std::less<>> failures;
  for (auto& each : log.failures())
    if (days_between(each.time, where.now) < days_of_failures)
      failures[each.client].push_back(std::move(each));

  std::vector<agent_condition> agents;
  for (const auto& tool : config::all_clients()) {
    const std::string area{tool.name};
    agent_condition agent{
        .tool = &tool, .last_call = log.last_call(tool.name), .failures = failures[area]};
    const bool installed = is_installed(tool, where.env);
    if (installed)
      check_parts(agent, where, found);
    if (agent.state_of(part::hooks) == name(install_state::installed) && !tool.after_setup.empty())
      check_approval(agent, where.env, found);
    report_failures(area, agent.failures, found);
    if (tool.transcripts && where.settings.enabled)
      check_transcripts(agent, where, found);
    if (installed || agent.last_call || !agent.failures.empty() || agent.backlog.transcripts > 0)
      agents.push_back(std::move(agent));
  }
  report_failures("hooks", failures[""], found);  // calls that named no hook
  check_service(where.env, found);
  return agents;
}

}  // namespace gitmem::setup
