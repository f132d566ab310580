#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/proposals.hpp"

/// Prints proposals, and how review stands.
namespace gitmem::cli {

void show_proposal(const output& out, const proposal& item);

/// The open proposal on a branch that starts like this, if there is one.
result<std::optional<proposal>> proposal_on(std::string_view branch, const context& here);
/// For a command whose whole work is a proposal. It fails if that could not be sent.
result<void> report_proposed(const proposed_report& report, context& here);

/// `health --governance`.
result<void> show_governance(bool as_json, context& here);

}  // namespace gitmem::cli
