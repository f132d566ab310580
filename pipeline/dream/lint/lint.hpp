#pragma once

#include <vector>

#include "pipeline/dream/gather/gather.hpp"
#include "pipeline/facts/edits.hpp"

/// The dream's step that reports what is amiss in the memory.
namespace gitmem::dream::lint {

/// What is amiss in the memory as the edits will leave it. Finds nothing unless a full pass is due.
result<std::vector<lint_finding>> lint(const facts::fact_edits& edits,
                                       const gather::gathered& dream);

}  // namespace gitmem::dream::lint
