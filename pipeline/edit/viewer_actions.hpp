#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/viewer.hpp"

namespace gitmem::edit {

/// The keys of the lint findings that a person has put aside, one a line.
inline constexpr auto muted_findings = "local/muted-findings";

/// Names a gap signal, which has no id.
std::string key_of(const gap_signal& signal);

}  // namespace gitmem::edit
