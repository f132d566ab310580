#pragma once

#include <map>
#include <vector>

#include "messages/model/fact.hpp"

/// Sorts facts by the kind of task that they serve.
namespace gitmem::dream::finish {

using selection = std::vector<const fact*>;

/// `general` with all the facts, and each class that the repo's procedures name with the facts that
/// bear on it: those that have its name as topic or tag, or that its procedures' triggers match.
std::map<std::string, selection> sort_into_classes(const std::vector<fact>& facts,
                                                   const repo_ref& repo);

}  // namespace gitmem::dream::finish
