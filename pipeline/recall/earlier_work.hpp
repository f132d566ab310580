#pragma once

#include "pipeline/recall/episode_lines.hpp"
#include "pipeline/recall/selection.hpp"

/// What episodes and commits have to say at each moment.
namespace gitmem::recall {

inline remark episode_remark(const episode& item, std::string line) {
  return {.why = reason::episode, .id = item.id, .text = std::move(line), .source = item.session};
}

/// At a session's start: what this branch left unfinished, and the last things done on it.
recent_work work_to_tell(const selection& block);
void offer_unfinished_work(selection& block, const recent_work& work);
/// What the person left for another day, on any branch, until later work is about it.
void offer_postponed_work(selection& block);
void offer_work_done(selection& block, const recent_work& work);

/// With a session's first request: the files to start from, and earlier work that is like it.
void offer_for_request(selection& block, session_log& told);

/// What worked the last time that this error came up.
void offer_earlier_cure(selection& block, std::string_view output);

/// At a file's first edit: a bug or a reverted attempt in it, and a file that changes with it.
void offer_for_first_edit(selection& block, const std::string& path, session_log& told);

}  // namespace gitmem::recall
