#pragma once

#include "frontends/cli/context.hpp"
#include "pipeline/doctor/doctor.hpp"
#include "pipeline/history/history.hpp"
#include "pipeline/history/query.hpp"

/// The project's history as the command line, MCP and the viewer show it.
namespace gitmem::cli {

/// As `context::read`, with the history caught up too if it is behind.
result<reading> read_with_history(context& here);
result<std::vector<history::answer>> ask_history(context& here, const history::question& asked);

/// Says what of `.gitmem.yaml` is left out because it is wrong.
void warn_of_team_file(context& here, const workspace& where);

json commit_json(const project_commit& commit);
json feature_json(const history::feature& built);
json answer_json(const history::answer& found);
json detail_json(const history::commit_detail& detail);
json blame_json(const history::blame_report& report);
json tied_commits_json(const std::vector<history::tied_commit>& commits);
json::members totals_members(const history::history_totals& totals);

/// "1a2b3c4 2026-03-07 Subject".
std::string commit_line(const project_commit& commit);

/// What `doctor` says of the git hook and of the last ingest.
struct history_condition {
  json as_json;
  strings lines;
};
history_condition check_history(const reading& known, doctor::problems& found);

}  // namespace gitmem::cli
