#include "frontends/setup/plan.hpp"

#include <algorithm>
#include <set>

#include "config/projects.hpp"
#include "frontends/setup/git_hook.hpp"
#include "frontends/setup/packages.hpp"
#include "frontends/setup/service.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

bool is_in_place(const install_item& item) {
  return item.state().value_or(install_state::missing) != install_state::missing;
}

bool has_server(const client& tool, const environment& env) {
  return std::ranges::any_of(install_items_of(tool, env), [](const install_item& item) {
    return item.what == part::mcp && is_in_place(item);
  });
}

class planner {
 public:
  planner(const wishes& asked, const environment& env) : asked_{asked}, env_{env} {}

  result<plan> make() && {
    GITMEM_CHECK(choose_tools());
    add_agents();
    // What was set up by other commands names this program too, and must follow it.
    for (const auto& project : config::list_projects(config::home::of(env_)))
      if (!project.checkout.empty()) {
        add_local_hooks(project);
        if (asked_.named.empty())
          add_git_hook(project);
      }
    if (asked_.named.empty() && !removes())
      add_service();
    for (auto& each : made_.steps)
      each.outcome = each.perform(true);
    return std::move(made_);
  }

 private:
  bool removes() const { return asked_.way == direction::remove; }

  result<void> choose_tools() {
    strings known;
    for (const auto& tool : config::all_clients()) {
      known.emplace_back(tool.name);
      if (asked_.named.empty() ? removes() || is_installed(tool, env_)
                               : contains(asked_.named, tool.name))
        made_.tools.push_back(&tool);
    }
    // A shared file then counts as that of an agent that is there.
    std::ranges::stable_partition(made_.tools,
                                  [&](auto* tool) { return is_installed(*tool, env_); });
    for (const auto& each : asked_.named)
      if (!contains(known, each))
        return fail(errc::usage, "gitmem knows no agent '{}'; choose from {}", each,
                    join(known, ", "));
    return {};
  }

  void add(const install_item& item) {
    made_.steps.push_back({item.tool->name, item.tool->title, item.what, item.file,
                           item.state() == install_state::outdated,
                           [item, removes = removes()](bool dry_run) {
                             return removes ? item.uninstall(dry_run) : item.install(dry_run);
                           }});
  }

  bool is_wanted(const install_item& item) const {
    if (item.what == part::permissions)
      return removes() ? is_in_place(item) : asked_.with_permissions;
    if (item.what == part::skill && !removes() && has_package(*item.tool, env_))
      return is_in_place(item);
    return item.what != part::instructions || removes() || asked_.with_instructions ||
           item.tool->skills.empty();
  }

  void add_agents() {
    // Agents may share a file. It is written once, and stays while one of them is set up.
    std::set<std::pair<part, fs::path>> settled;
    for (const auto& other : config::all_clients())
      if (removes() && !contains(made_.tools, &other) && has_server(other, env_))
        for (const auto& item : install_items_of(other, env_))
          settled.emplace(item.what, item.file);
    for (const auto* tool : made_.tools)
      for (const auto& item : install_items_of(*tool, env_))
        if (is_wanted(item) && settled.emplace(item.what, item.file).second)
          add(item);
    // Hooks may have gone into a file that another has come to override since.
    for (const auto* tool : made_.tools)
      if (const auto file = tool->locate(tool->hooks_file, env_);
          removes() && hooks_file_in_force(*tool, file) != file)
        add(hooks_item(*tool, file, launcher::of_this_program(env_), env_));
  }

  /// Those that a team shares are the team's to change.
  void add_local_hooks(const project_ref& project) {
    for (const auto* tool : made_.tools)
      if (!tool->local_hooks_file.empty())
        if (const auto item = hooks_item(*tool, project.checkout / tool->local_hooks_file,
                                         launcher::of_this_program(env_), env_);
            is_in_place(item))
          add(item);
  }

  void add_git_hook(const project_ref& project) {
    const workspace where{.project = project, .env = env_};
    const auto hook = find_git_hook(where);
    if (!hook || hook->state == git_hook_state::absent || hook->is_shared)
      return;
    const auto expected = removes() || hook->state == git_hook_state::outdated
                              ? file_outcome::updated
                              : file_outcome::unchanged;
    const auto change = removes() ? remove_git_hook : install_git_hook;
    made_.steps.push_back({"git", "git", part::hooks, hook->file, true,
                           [=](bool dry_run) { return dry_run ? expected : change(where); }});
  }

  void add_service() {
    const auto unit = service_path(env_);
    if (storage::stamp_of(unit))
      made_.steps.push_back({own_service_manager().name, own_service_manager().name, part::service,
                             unit, true, [unit](bool dry_run) {
                               return rewrite_file(unit, with_this_program, {.dry_run = dry_run});
                             }});
  }

  const wishes& asked_;
  const environment& env_;
  plan made_;
};

}  // namespace

result<plan> plan::make(const wishes& asked, const environment& env) {
  if (env["HOME"].empty())
    return fail(errc::invalid, "HOME is not set, so the agents' settings cannot be found");
  return planner{asked, env}.make();
}

void plan::carry_out() {
  for (auto& each : steps)
    each.outcome = each.perform(false);
}

bool plan::changes_anything() const {
  return std::ranges::any_of(steps, &step::changes);
}

bool plan::changes(std::string_view owner) const {
  return std::ranges::any_of(
      steps, [&](const step& each) { return each.owner == owner && each.changes(); });
}

}  // namespace gitmem::setup
