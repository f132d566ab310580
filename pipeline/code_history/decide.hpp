#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/code_history.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::code_history {

result<decision<codebase_report>> decide(const codemap_request& request, const workspace& where);
result<decision<codebase_report>> decide(const onboarding_request& request, const workspace& where);
result<decision<edit_report>> decide(const reverts_request& request, const workspace& where);

}  // namespace gitmem::code_history
