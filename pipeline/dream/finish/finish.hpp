#pragma once

#include <vector>

#include "messages/model/decision.hpp"
#include "pipeline/dream/consolidate/consolidate.hpp"

/// A dream's last step, which builds its changeset.
namespace gitmem::dream::finish {

/// "2 added, 1 dropped".
std::string tally(const std::vector<fact_change>& changes);

/// A dream's one commit: its edits, the summaries that they outdate, and its bookkeeping.
/// A dry run reports the same and holds no changeset.
result<decision<dream_report>> finish(const consolidate::consolidated& decided,
                                      const std::vector<lint_finding>& findings,
                                      const gather::gathered& dream);

}  // namespace gitmem::dream::finish
