#include "frontends/cli/recurrences.hpp"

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

json thresholds_json() {
  return json::object({{"min_repos", edit::threshold::projects},
                       {"min_strength", edit::threshold::strength},
                       {"min_age_days", edit::threshold::days}});
}

json survey_json(const edit::survey& all) {
  const auto eligible =
      std::ranges::count_if(all.found, [](auto& each) { return each.obstacles.empty(); });
  return json::object({{"mode", "cross_project"},
                       {"repos", all.projects},
                       {"repos_scanned", all.projects.size()},
                       {"thresholds", thresholds_json()},
                       {"candidates", json::array(all.found, recurrence_json)},
                       {"candidate_count", all.found.size()},
                       {"eligible_candidate_count", eligible}});
}

json preview_json(const recurrence& found) {
  return json::object({{"mode", "cross_project_proposal"},
                       {"thresholds", thresholds_json()},
                       {"candidate", recurrence_json(found)},
                       {"proposal_ready", found.obstacles.empty()},
                       {"blocked_reasons", obstacle_names(found)},
                       {"target_repo", "user"},
                       {"target_file", found.target_file}});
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

json recurrence_json(const recurrence& found) {
  const auto occurrences = json::array(found.occurrences, [](const occurrence& each) {
    return json::object({{"repo", each.project},
                         {"fact_id", each.id},
                         {"topic", each.topic},
                         {"encoding_strength", each.strength},
                         {"created", iso_time(each.created)}});
  });
  return json::object(
      {{"key", found.key},
       {"text", found.text},
       {"repos", projects_with(found)},
       {"repo_count", found.occurrences.size()},
       {"eligible", found.obstacles.empty()},
       {"already_in_user_repo", contains(found.obstacles, obstacle::in_user_memory)},
       {"blocked_reasons", obstacle_names(found)},
       {"occurrences", occurrences}});
}

result<void> audit_across_projects(const std::string& key, context& here) {
  GITMEM_CHECK(catch_up_every_project(here));
  GITMEM_TRY(auto all, here.read_with(edit::find_recurrences));
  if (!key.empty()) {
    GITMEM_TRY(auto one, edit::find_recurrence(key, all));
    all.found = {std::move(one)};
  }
  if (here.prints_json()) {
    here.out.print(key.empty() ? survey_json(all) : preview_json(all.found.front()));
    return {};
  }
  for (const auto& each : all.found)
    show_recurrence(each, here.out);
  if (all.found.empty())
    here.out.line(format("No fact recurs in {}.", counted(all.projects.size(), "project")));
  return {};
}

}  // namespace gitmem::cli
