#pragma once

#include "pipeline/dream/consolidate/candidates.hpp"
#include "pipeline/dream/gather/gather.hpp"

/// Decides when a candidate has recurred enough to be a fact.
namespace gitmem::dream::consolidate {

/// The fact that a candidate amounts to, a draft if it comes close, and otherwise nothing.
std::optional<fact> fact_of(const std::string& id, const candidate& sightings,
                            const gather::gathered& dream, const text::meanings& meanings = {});

}  // namespace gitmem::dream::consolidate
