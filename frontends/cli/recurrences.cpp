#include "frontends/cli/recurrences.hpp"

#include "frontends/common/team_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "pipeline/edit/user_promotion.hpp"

namespace gitmem::cli {
namespace {

strings projects_with(const recurrence& found) {
  strings projects;
  for (const auto& each : found.occurrences)
    projects.push_back(each.project);
  return projects;
}

strings obstacle_names(const recurrence& found) {
  strings words;
  for (const auto each : found.obstacles)
    words.emplace_back(name(each));
  return words;
}

void show_recurrence(const recurrence& found, const output& out) {
  out.line(found.text, style::bold);
  out.line(format("  in {}", join(projects_with(found), ", ")), style::dim);
  if (found.obstacles.empty())
    out.line("  ready for `gitmem propose --cross-project --proposal-key TEXT`", style::green);
  else
    out.line("  " + replace_all(join(obstacle_names(found), ", "), "_", " "), style::yellow);
}

}  // namespace

result<void> audit_across_projects(const std::string& key, context& here) {
  GITMEM_CHECK(catch_up_every_project(here));
  GITMEM_TRY(auto all, here.read_with(edit::find_recurrences));
  if (!key.empty()) {
    GITMEM_TRY(auto one, edit::find_recurrence(key, all));
    all.found = {std::move(one)};
  }
  if (here.prints_json()) {
    here.out.print(key.empty() ? encoded(all) : encoded(promotion_preview_view{all.found.front()}));
    return {};
  }
  for (const auto& each : all.found)
    show_recurrence(each, here.out);
  if (all.found.empty())
    here.out.line(format("No fact recurs in {}.", counted(all.projects.size(), "project")));
  return {};
}

}  // namespace gitmem::cli
