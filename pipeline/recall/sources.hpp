#pragma once

#include "pipeline/recall/prompt_match.hpp"

/// Each offers one kind of remark to a block, the best first.
namespace gitmem::recall {

/// Relative to the checkout; nothing for a path outside it.
std::optional<std::string> within_checkout(const fs::path& path, const workspace& where);
bool is_an_edit(const cue& asked);

/// All that the cue's error, command, files and prompt call for, with procedures and skills.
void offer_cued(selection& block, strictness level);

void offer_work_in_progress(selection& block);
void offer_handover(selection& block);
void offer_open_tasks(selection& block);
void offer_conventions(selection& block);
void offer_rules(selection& block, std::size_t bytes);
void offer_artifacts(selection& block, strictness level);
void offer_layers(selection& block);
/// What a session starts with: open work, rules, one command for each purpose, mistakes that keep
/// being made and, while memory is thin, the rules that other agents load.
void offer_briefing(selection& block);
void offer_working_set(selection& block, const strings& ids);

}  // namespace gitmem::recall
