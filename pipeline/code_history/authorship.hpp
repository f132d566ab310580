#pragma once

#include "pipeline/code_history/history.hpp"
#include "storage/code_index/history_index.hpp"
#include "storage/turns/turn_index.hpp"

/// Links commits to the sessions that made them.
namespace gitmem::code_history {

/// The sessions that ran a commit or edited its files for it, the likeliest author first. With a
/// `path`, and a `line` of it, the request is the one that led to that.
std::vector<authorship> sessions_behind(const project_commit& commit,
                                        const storage::history_index& history,
                                        const storage::turn_index& sessions,
                                        std::string_view path = {}, std::string_view line = {});

/// The commits that one session made. With an event, only the first that came after it.
std::vector<project_commit> commits_made_in(std::string_view session_id,
                                            const storage::history_index& history,
                                            const repo_ref& repo,
                                            std::optional<std::size_t> after_event = {});

}  // namespace gitmem::code_history
