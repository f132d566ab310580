#include "config/projects.hpp"

#include "frontends/cli/parser/command.hpp"
#include "frontends/common/status_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "messages/requests/promotion.hpp"
#include "pipeline/report/project_summary.hpp"

namespace gitmem::cli {
namespace {

class projects_list_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_CHECK(catch_up_every_project(here));
    GITMEM_TRY(const auto where, here.find_workspace());
    std::vector<json> items;
    std::vector<row> rows;
    for (const auto& project : config::list_projects(where.home)) {
      GITMEM_TRY(const auto summary, report::summarise_project(project, where));
      items.push_back(encoded(project_view{summary, where}));
      rows.push_back(summary_row(summary, where));
    }
    if (here.wants_json)
      here.out.print(json::array(items));
    else if (!here.out.is_terminal())
      for (const auto& each : rows)
        here.out.cells(each, "\t");
    else if (rows.empty())
      here.out.line("No project has a memory yet. `gitmem capture --all-projects` starts them.");
    else
      here.out.table({"Project", "Facts", "Notes", "Sessions", "Last active", "State", "Folder"},
                     rows);
    return {};
  }

 private:
  static row summary_row(const report::project_summary& summary, const workspace& where) {
    const auto& [slug, checkout] = summary.project;
    const auto* const state = summary.is_sealed() ? "sealed" : "open";
    return {{slug, slug == where.project.slug ? style::green : style::plain},
            std::to_string(summary.facts),
            std::to_string(summary.notes),
            std::to_string(summary.sessions),
            summary.last_date(),
            summary.settings.enabled ? state : "off",
            {checkout.empty() ? "(no checkout here)" : one_line(checkout.native()), style::dim}};
  }
};

class projects_seal_command final : public command {
 public:
  explicit projects_seal_command(bool sealed) : sealed_{sealed} {}

  void declare(options& flags) override {
    flags.value("NAME", name_, "The project; by default the current one");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto folder, config::find_project_folder(name_, here.env, here.cwd));
    GITMEM_CHECK(here.submit(enrol_request{}, folder));
    GITMEM_TRY(const auto where, config::find_workspace(here.env, folder));
    const auto& slug = where.project.slug;
    GITMEM_CHECK(here.submit(configure_request{"sealed", sealed_ ? "true" : "false", slug}));
    GITMEM_CHECK(here.submit(index_request{}, folder));
    if (here.wants_json)
      here.out.print(encoded(seal_view{slug, sealed_}));
    else
      here.out.line(format("{} is {}", slug,
                           sealed_ ? "sealed: nothing passes between it and other projects"
                                   : "open to other projects"));
    return {};
  }

 private:
  bool sealed_;
  std::string name_ = ".";
};

}  // namespace

void add_projects_commands(command_table& table) {
  constexpr auto group = command_group::store;
  table.add<projects_list_command>(
      {"projects", group, "List the projects, or seal one", "gitmem projects"});
  table.add<projects_seal_command>(
      {"projects seal", group, "Let nothing pass between a project and others",
       "gitmem projects seal client-work"},
      true);
  table.add<projects_seal_command>({"projects unseal", group, "Open a sealed project again",
                                    "gitmem projects unseal client-work"},
                                   false);
}

}  // namespace gitmem::cli
