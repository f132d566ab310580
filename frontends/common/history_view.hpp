#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/report/commit_detail.hpp"
#include "pipeline/report/doctor.hpp"
#include "pipeline/report/history_query.hpp"

/// The project's history as the command line, MCP and the viewer show it.
namespace gitmem::inline common {

/// As `context::read`, with the history caught up too if it is behind.
result<reading> read_with_history(context& here);
result<std::vector<report::answer>> ask_history(context& here, const report::question& asked);

/// Says what of `.gitmem.yaml` is left out because it is wrong.
void warn_of_team_file(context& here, const workspace& where);

json commit_json(const project_commit& commit);
json feature_json(const code_history::feature& built);
json answer_json(const report::answer& found);
json detail_json(const report::commit_detail& detail);
json blame_json(const report::blame_report& report);
json tied_commits_json(const std::vector<code_history::tied_commit>& commits);
json::members totals_members(const code_history::history_totals& totals);

/// "1a2b3c4 2026-03-07 Subject".
std::string commit_line(const project_commit& commit);

/// What `doctor` says of the git hook and of the last ingest.
struct history_condition {
  json as_json;
  strings lines;
};
history_condition check_history(const reading& known, report::problems& found);

}  // namespace gitmem::inline common
