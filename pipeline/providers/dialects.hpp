#pragma once

#include "pipeline/providers/call.hpp"
#include "pipeline/providers/catalogue.hpp"

/// One try at a question, for each kind of provider.
namespace gitmem::providers {

/// The most tokens that a model may write, its reasoning included.
std::size_t answer_limit(const question& asked);

// One try at a question. It fills in the answer's text and, if it is told, its model.

attempt ask_over_http(const question& asked, const endpoint& target, answer& given);
attempt ask_program(const question& asked, const endpoint& target, const workspace& where,
                    answer& given);

}  // namespace gitmem::providers
