#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/report/commit_detail.hpp"
#include "pipeline/report/history_query.hpp"

/// Reads the project's episodes, commits and files for any front end, and takes in new ones first.
namespace gitmem::inline common {

/// As `context::read`, with the episodes of new sessions derived too.
result<reading> read_with_episodes(context& here);
/// The same, with the history caught up too if it is behind.
result<reading> read_with_history(context& here);
result<std::vector<report::answer>> ask_history(context& here, report::question asked);
/// Where search is hybrid, gives the question its vector, and says if it has to do without.
result<void> add_meaning(report::question& asked, context& here);

/// Says what of `.gitmem.yaml` is left out because it is wrong.
void warn_of_team_file(context& here, const workspace& where);

/// "1a2b3c4 2026-03-07 Subject".
std::string commit_line(const project_commit& commit);

}  // namespace gitmem::inline common
