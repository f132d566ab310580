#pragma once

#include "config/workspace.hpp"
#include "messages/desk_job.hpp"
#include "pipeline/decision.hpp"

namespace gitmem::curate {

/// The keys of the lint findings that a person has put aside, one a line.
inline constexpr auto muted_findings = "local/muted-findings";

/// Names a gap signal, which has no id.
std::string key_of(const gap_signal& signal);

result<decision<edit_report>> decide(const revert_request& request, const workspace& where);
result<decision<edit_report>> decide(const move_task_request& request, const workspace& where);
result<decision<edit_report>> decide(const mute_finding_request& request, const workspace& where);
result<decision<gap_signal>> decide(const drop_gap_request& request, const workspace& where);

}  // namespace gitmem::curate
