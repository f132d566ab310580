#pragma once

#include <utility>
#include <vector>

#include "messages/model/fact.hpp"

namespace gitmem::facts {

/// Equal for places whose facts speak of the same thing: one project, file, tool or machine.
std::string reach_of(const fact_place& place);

/// Pairs of active facts that give one subject different values, the earlier in the list first.
/// Facts without a subject oppose each other only if they differ in nothing but numbers or a "not".
std::vector<std::pair<const fact*, const fact*>> find_contradictions(
    const std::vector<fact>& facts);

}  // namespace gitmem::facts
