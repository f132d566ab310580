#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/hooks/run_hook.hpp"
#include "frontends/setup/plan.hpp"

namespace gitmem::cli {
namespace {

using config::client;
using config::hook_event;
using setup::direction;
using setup::launcher;

enum class hook_scope { user, project, local };
constexpr auto names_of(hook_scope) {
  return names("user", "project", "local");
}

constexpr auto command_help = "How the hooks start gitmem";

class print_command final : public command {
 public:
  explicit print_command(const client* tool) : host_{tool->hook_host()} {}

  void declare(options& flags) override { flags.value("--command", command_, command_help); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto text, setup::with_hooks("", host_, launcher::typed(command_)));
    if (host_.hooks != config::hook_format::plugin)
      here.out.print(*json::parse(text));
    else if (here.wants_json)
      here.out.print(encoded(plugin_view{text}));
    else
      here.out.line(trim(text));
    return {};
  }

 private:
  const client& host_;
  std::string command_ = "gitmem";
};

class hooks_install_command final : public command {
 public:
  hooks_install_command(const client* tool, direction way)
      : host_{tool->hook_host()},
        way_{way},
        scope_{host_.local_hooks_file.empty() ? hook_scope::user : hook_scope::local} {}

  void declare(options& flags) override {
    flags.value("--scope", scope_, "All projects, this one for its team, or this checkout alone");
    flags.value("--command", command_, command_help);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto usual_file, settings_file(here));
    const auto file = setup::hooks_file_in_force(host_, usual_file);
    // A path on this machine is of no use to the team.
    const auto gitmem = trim(command_).empty() && scope_ != hook_scope::project
                            ? launcher::of_this_program(here.env)
                            : launcher::typed(trim(command_).empty() ? "gitmem" : command_);
    const bool installs = way_ == direction::install;
    const auto item = setup::hooks_item(host_, file, gitmem, here.env);
    GITMEM_CHECK(installs ? item.install() : item.uninstall());
    if (here.prints_json())
      here.out.print(encoded(hooks_file_view{file, installs, name(scope_)}));
    else
      here.out.line(format("gitmem's hooks are {} {}", installs ? "in" : "out of", file.string()));
    if (installs && !host_.after_setup.empty())
      here.out.note(host_.after_setup);
    return {};
  }

 private:
  result<fs::path> settings_file(const context& here) const {
    if (scope_ == hook_scope::user)
      return host_.locate(host_.hooks_file, here.env);
    const auto file =
        scope_ == hook_scope::local ? host_.local_hooks_file : host_.project_hooks_file;
    if (file.empty())
      return fail(errc::usage, "{} has no local settings; use --scope user or project",
                  host_.title);
    GITMEM_TRY(const auto where, here.find_workspace());
    if (where.project.checkout.empty())
      return fail(errc::not_found, "{} has no checkout on this machine", where.project.slug);
    return where.project.checkout / file;
  }

  const client& host_;
  direction way_;
  hook_scope scope_;
  std::string command_;
};

/// The thin program answers a hook before it parses any flag. This row is its help.
class event_command final : public command {
 public:
  event_command(const client* tool, hook_event event) : tool_{*tool}, event_{event} {}

  void declare(options& flags) override {
    flags.value("--payload-file", payload_, "Read the event from here, not from standard input");
  }

  result<void> run(context& here) override {
    hooks::run_hook({"hooks", std::string{tool_.name}, std::string{name(event_)}, "--cwd", here.cwd,
                     "--payload-file", payload_.value_or("")});
    return {};
  }

 private:
  const client& tool_;
  hook_event event_;
  std::optional<fs::path> payload_;
};

void add_client(command_table& table, const client& tool) {
  const auto row = [&](std::string_view last, const std::string& summary, std::string_view flags) {
    const auto path = format("hooks {} {}", tool.name, last);
    return command_info{path, command_group::agents, summary, format("gitmem {}{}", path, flags),
                        command_family{format("hooks TOOL {}", last), summary}};
  };
  table.add_parent({format("hooks {}", tool.name), command_group::agents,
                    format("Hooks for {}", tool.title), format("gitmem hooks {} print", tool.name),
                    command_family{"hooks TOOL", "The hooks of one agent"}});
  table.add<hooks_install_command>(
      row("install", "Add the hooks to a settings file", " --scope project"), &tool,
      direction::install);
  table.add<hooks_install_command>(row("remove", "Take the hooks out again", " --scope project"),
                                   &tool, direction::remove);
  table.add<print_command>(row("print", "Print the settings that `install` adds", ""), &tool);
  for (const auto event : all_of<hook_event>())
    if (const auto own = tool.own_name(event); !own.empty()) {
      auto info = row(name(event), format("Answer {}", own), " < event.json");
      info.family = {"hooks TOOL EVENT", "Answer an event, if the agent has it"};
      table.add<event_command>(std::move(info), &tool, event);
    }
}

}  // namespace

void add_hooks_commands(command_table& table) {
  table.add_parent({"hooks", command_group::agents, "Answer an agent's hooks, or install them",
                    "gitmem hooks claude-code install"});
  for (const auto& tool : config::all_clients())
    if (tool.has_hooks())
      add_client(table, tool);
}

}  // namespace gitmem::cli
