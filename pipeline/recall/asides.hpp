#pragma once

#include "pipeline/recall/selection.hpp"

/// What a hook says besides memory: to the agent, when to save something, and to the person, what
/// was learned.
namespace gitmem::recall {

/// It closes an opening block, and answers a repeated instruction or a stubborn failure that has
/// just gone. The last two come at no more than one prompt in ten. Empty for nothing.
std::string request_to_save(const selection& block, session_log& told);

/// One line about the newest facts, once. Empty if there are none, or nobody would see it.
std::string take_notice(const selection& block);

}  // namespace gitmem::recall
